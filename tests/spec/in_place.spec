## a subshell's directory, mask and exports stay in it
mkdir -p a/b; here=$PWD; umask 022
(cd a && umask 077 && export v=1 && cd b); d=$(cd a/b && pwd); (cd nowhere 2>/dev/null || exit 3); echo $?
[ "$d" = "$here/a/b" ] && [ "$PWD" = "$here" ] && [ "$(env pwd -P)" = "$here" ] && umask && env | grep -c '^v='
echo "${OLDPWD-unset}" "$(cd a && echo $(ls) *)"
-- out
3
0022
0
unset b b

## eval in a substitution
name=v v='a  b'; echo "$(eval echo \"\$$name\")" $(eval "$name=new"; echo $v) $(eval "v=new") "$v" $(eval /bin/echo \$v) $(eval 'echo 1
echo 2'); { x=$(eval if); } 2>/dev/null || echo refused
-- out
a  b new a  b a b 1 2
refused

## the shell returns to a directory that was renamed meanwhile
mkdir a; cd a; : >mark; x=$(cd .. && echo $(mv a b)); ls
-- out
mark

## exit, return, break and errors end only the subshell
f() { (return 4; echo no); echo $?; }; f
for i in 1 2; do (exit $i); echo $?; done; (: "${unset?}"; echo no) 2>/dev/null || echo failed
set -e; (false; echo no) && :; echo end
-- out
4
1
2
failed
no
end

## a broken pipe ends only the subshell that wrote to it
mkfifo p; { exec <p; } & exec 3>p; wait
(echo lost >&3; echo no); echo $?; x=$(echo kept; echo lost >&3; echo no); echo $? $x
trap '' PIPE; (echo lost 2>/dev/null >&3; echo on)
-- out
141
141 kept
on

## a substitution's other redirections are not captured
f() { echo out; echo err >&2; echo gone >/dev/null; echo gone >/dev/null 2>&1; printf more; }
{ x=$(f); } 2>e; echo $x; cat e; x=$(cd nowhere 2>&1); [ "$x" ] && echo message
-- out
out more
err
message

## looking for a program in a subshell does not pin it
mkdir early late; echo 'echo late' >late/p; chmod +x late/p; PATH=$PWD/early:$PWD/late:$PATH
x=$(command -v p); echo 'echo early' >early/p; chmod +x early/p; p
-- out
early

## a built-in's redirections
echo a >f; echo b >>f 2>/dev/null; printf c 2>&1 >>f; echo d 2>/dev/null >&2; cat f; echo
exec 3>g; echo e >&3; cat g; echo x 2>/dev/null >&7 || echo closed; true 2>/dev/null >no/f || echo missing
set -C; { echo x >f; } 2>/dev/null || echo kept; echo y >|f; cat f; cd nowhere 2>f2; [ -s f2 ] && echo message
{ echo x >h; } >&-; cat h; echo x >/dev/full 2>/dev/null || echo full
-- out
a
b
c
e
closed
missing
kept
y
message
x
full

## read with a here-document leaves the input alone
printf '1\n2\n' | { read a; read b c <<E
x y\
z
more
E
read d; echo $a $b $c $d; }
-- out
1 x yz 2

## what read has not taken from a file is there for the next reader
seq 9 >f
{ read a; read b; "$SH" -c 'read x'; read c; (read d; echo $d); exec 3<&0; read e <&3; read g; echo $a $b $c $e $g; cat; } <f
{ read a; read b </dev/null; read c; echo $a $c; } <f; { read a; exec cat; } <f | wc -l
-- out
5
1 2 4 6 7
8
9
1 2
8

## read sees a write through a descriptor that was open already
exec 4>f; seq 1000 4000 >>f; { i=0; while read a && [ $((i += 1)) -lt 2000 ]; do :; done
  printf '%10000sXXXX' '' >&4; read b; } <f; echo $b
-- out
XXXX

## another process reads from the pipe between two reads
mkfifo go; printf 'a\nbbbbbbbb\nc\nd\ne\nf\n' | { exec 3<&0 4<>go; (read x <&4; read b <&3) & read a; echo >&4; wait; read c; cat; }
-- out
d
e
f

## $_ and $! are a subshell's own
mkdir d; : /usr; (test -d d && cd "$_" && echo "${PWD##*/}"); f() { set -- "$@" leak; }; : keep; x=$(f)$_; echo $x
x=$(for i in <(:); do :; done); ([[ -e <(:) ]]); echo "[$!]"
-- out
d
keep
[]
-- as lbsh

## read sees a file that changes
printf 'a\nb\n' >f; { read x; printf 'a\nchanged\n' >f; read y; echo c >>f; read z; echo $x $y $z; } <f
-- out
a changed c

## what read has not taken from a pipe is there for the next reader
printf '1\n2\nlong\n4\n5\n' | { read a; read b; "$SH" -c 'read x'; read c; echo $a $b $c; cat; }
-- out
1 2 4
5

## echo and printf at the head of a pipeline
echo "${v=1}" | cat; echo "${v-unset}"; printf '%200000s' x | wc -c; printf '%200000s' x | true
set -o pipefail; { printf %d x | cat; } 2>/dev/null; echo " $?"
-- out
1
unset
200000
0 1
-- differs dash

## a stage that only discards or joins its outputs
both='echo out; echo err >&2'
x=$(sh -c "$both" 2>&1 >/dev/null); y=$(sh -c "$both" >/dev/null 2>&1); z=$(sh -c "$both" 2>/dev/null); echo "$x|$y|$z"
: | sh -c "$both" 2>&1 >/dev/null; x=$(nosuch 2>/dev/null); echo $?; case $(nosuch 2>&1) in *nosuch*) echo message; esac
-- out
err||out
err
127
message

## growing the arguments and a string
set -- a 'b c'; for x; do shift; set -- "$@" "$x$#" $1; done; printf '<%s>' "$@"; echo
f() { set -- "$@" z; shift 2; set -- "$@" y; echo "$@"; }; f 1 2 3; set --; set -- "$@" $none; echo $#
s=1 i=2; s="$s $(($i * 2))"; s="$s $((i += 1))"; echo $s; s=1; s="$s$((s = 5))"; echo $s
-- out
<a1><b><c><b c3><a1>
3 z y
0
1 4 3
15
