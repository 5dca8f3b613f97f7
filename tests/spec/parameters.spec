## defaults and alternatives
unset u; e= s=set
echo "${u-d} ${e-d} ${s-d} | ${u:-d} ${e:-d} ${s:-d} | ${u+a} ${e+a} ${s+a} | ${u:+a} ${e:+a} ${s:+a}"
echo "${u=new} ${e=new} ${e:=new} ${s:=new} $u $e"
-- out
d  set | d d set |  a a |   a
new  new set new new

## an operand is expanded only when it is used
s=set; : ${s-$(echo never >&2)} ${u+${x=never}}; echo "${x-unset}"
-- out
unset

## a missing parameter ends the script
: ${u?needs a value}
echo never
-- err line 1: u: needs a value
-- status 1

## a positional parameter cannot be assigned
: ${1=a}
-- err cannot be assigned
-- status 1

## trimming
p=/a/b.c/d.tar.gz
echo ${p#*/} ${p##*/} ${p%.*} ${p%%.*} ${p#x} ${p%[a-z]} ${p##*[!z]} "${p%%*}" ${p#*} ${p#/*/*.} ${p%.*.*}
-- out
a/b.c/d.tar.gz d.tar.gz /a/b.c/d.tar /a/b /a/b.c/d.tar.gz /a/b.c/d.tar.g z  /a/b.c/d.tar.gz c/d.tar.gz /a/b.c/d

## only unquoted characters of a pattern are special
v='*a*b' star='*'
echo "${v#$star}" "${v#"$star"}" "${v##\**\*}" "${v%'*'b}"
-- out
*a*b a*b b *a

## length, and the parameter #
set -- a bb ccc 4 5 6 7 8 9 tenth; v=four
echo ${#v} ${#2} ${#} $# ${##} ${#-x} ${#:+x} ${##1} ${#?} ${10} $10 ${#u}
-- out
4 2 10 10 2 10 x 0 1 tenth a0 0

## $@ and $*
show() { printf '%s:' $#; printf '<%s>' "$@"; echo; }
set -- 'a b' '' c
show "$@"; show $@; show "$*"; show "x$@y"; show ${1+"$@"}
IFS=-:; show "$*"; v=$*; show "$v"
IFS=; show "$*"; show $*
unset IFS; show "$*"
set --; show "$@"; show "$*"; show "$@"''; show ${1+"$@"}; show "${1+$@}"
-- out
3:<a b><><c>
3:<a><b><c>
1:<a b  c>
3:<xa b><><cy>
3:<a b><><c>
1:<a b--c>
1:<a b--c>
1:<a bc>
2:<a b><c>
1:<a b  c>
0:<>
1:<>
1:<>
0:<>
1:<>

## set -u
set -u; echo "$@" "$*" ${u-ok} ${u+no}
for text in '$u' '${#u}' '${u#a}' '$1' '$!' '$((u))'; do (eval ": $text") 2>/dev/null && echo "accepted $text"; done; :
-- out
 ok
-- differs dash

## tildes
HOME='/my  home*'
printf '<%s>' ~ ~/a \~ "~" ~"" a~ ~no-such-user ~root ${u-~} "${u-~}" a=~; echo
v=~:a:~/b:\~; echo "$v"; export w=~/x:~; echo "$w"
-- out
</my  home*></my  home*/a><~><~><~><a~><~no-such-user></root></my  home*><~><a=~>
/my  home*:a:/my  home*/b:~
/my  home*/x:/my  home*

## a home that ends in a slash gives only one
HOME=/; echo ~ ~/a
-- out
/ /a
-- as sh
-- differs dash bash

## appending to a variable sees the value from before the word's own assignments
v=1; v=$v$((v = 5))$v; echo $v
s=a; s="$s-$s"; s=$s$(echo "$s"); echo $s
n=$((2 + 3)); n=${n}0; echo $((n + 1))
-- out
155
a-aa-a
51

## characters in UTF-8, and bytes that are not
v=aé€😀; echo ${#v} ${v#??} ${v%?} ${v#a[é]}
case é in [[:alpha:]]) echo letter;; esac; case é in [à-ü]) echo range;; esac
bad=$(printf 'a\377\303b'); echo ${#bad} ${bad#???}
LC_ALL=C; echo ${#v}
-- out
4 €😀 aé€ €😀
letter
range
4 b
10
-- differs dash

## entries of the environment that are not variables pass through
env 'a-b=1' 'c.d=2' "$SH" -c 'x=1; export x; env' | grep -E '^(a-b|c.d)=' | sort
-- out
a-b=1
c.d=2
-- differs dash

## IFS and OPTIND do not come from the environment
IFS=x OPTIND=7 "$SH" -c 'v="axb c"; set -- $v; echo $1 $OPTIND'
-- out
axb 1
