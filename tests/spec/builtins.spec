## cd goes through .. by name, unless -P
top=$PWD; mkdir -p a/b; ln -s a/b link; here() { echo "${PWD#"$top"}|$(pwd -P | sed "s|^$top||")"; }
cd link; here; cd ..; here; cd -P link; here; cd "$top/link"; cd -P ..; here; cd -P -L ../link/./; here
cd - >../log; here; [ "$(cat log)" = "$PWD" ] && echo "${OLDPWD#"$top"}"
cd missing/.. 2>/dev/null || cd log/.. 2>/dev/null || echo refused; HOME=$top; cd; here
-- out
/link|/a/b
|
/a/b|/a/b
/a|/a
/link|/a/b
/a|/a
/link
refused
|
-- differs dash

## CDPATH
top=$PWD; mkdir -p far/x y; CDPATH=:$top/far; [ "$(cd x)" = "$top/far/x" ] && echo announced; cd y; cd ./x 2>/dev/null || echo "${PWD#"$top"}"
-- out
announced
/y

## cd -Pe fails when the directory has no name
mkdir gone; cd gone; rmdir ../gone; cd -P .; echo $?; cd -Pe . 2>/dev/null; echo $?; cd -Pe /missing 2>/dev/null; echo $?
-- out
0
1
2
-- differs dash bash

## an empty directory name stays put
cd ''; echo $?
-- out
0
-- as lbsh

## but is an error in POSIX mode
cd ''
-- err cd: the name of the directory is empty
-- status 1
-- as sh
-- differs dash bash

## PWD is inherited only if it is right
mkdir real; ln -s real link; cd link; "$SH" -c 'echo ${PWD##*/}'; PWD=/ "$SH" -c 'echo ${PWD##*/}'
-- out
link
real

## command -v and type
f() { :; }; alias a='b c'; : >plain; PATH=/usr/bin
for name in if : cd f a cat /usr/bin/cat; do command -v $name; done
command -v missing || command -v ./plain || echo $?; type cd f while cat; command -V missing 2>/dev/null || echo failed
PATH=; command -p cat </dev/null && command -pv cat >/dev/null && echo standard
-- out
if
:
cd
f
alias a='b c'
/usr/bin/cat
/usr/bin/cat
1
cd is a shell builtin
f is a shell function
while is a shell keyword
cat is /usr/bin/cat
failed
standard
-- differs dash bash

## command -v gives an absolute path in POSIX mode
: >tool; chmod +x tool; PATH=.:$PATH; [ "$(command -v tool)" = "$PWD/tool" ] && command -v ./tool | cut -c1
-- out
/
-- as sh
-- differs dash bash

## hash
PATH=/usr/bin; hash cat; hash; hash -r; hash; hash missing 2>/dev/null || echo failed; set -h; f() { if :; then wc; fi; }; hash
-- out
/usr/bin/cat
failed
/usr/bin/wc
-- differs dash bash

## export, readonly and unset
export a='x y' b; readonly c=1 d; export -p | grep -E '^export (a|b)(=|$)'; readonly -p; printenv b || echo no value
b=now; printenv b; unset b; b=again; printenv b || echo lost the mark; unset -v never_set; f() { echo f; }; f=1; unset f; f
set -a; e=1; : ${g=2}; for h in 3; do :; done; printenv e g h
-- out
export a='x y'
export b
readonly c='1'
readonly d
no value
now
lost the mark
f
1
2
3
-- differs bash

## set lists variables and options so that they can be read back
v="it's
two"; saved=$(set); unset v; eval "$saved" 2>/dev/null; echo "$v"
set -fu; saved=$(set +o); set +fu -e; eval "$saved"; case $- in *e*) ;; *f*u* | *u*f*) echo restored;; esac
-- out
it's
two
restored
-- differs bash

## set gives each variable one line
v='a
b'; set | grep ^v=
-- out
v=$'a\nb'
-- as lbsh

## set and shift
set a b c; set -f; echo $#; set -- -x; echo $1; set - d e f; shift; echo $*; shift 0; shift 2; echo $#; set a; set --; echo $#
-- out
3
-x
e f
0
0

## getopts
run() { OPTIND=1; spec=$1; shift; while getopts $spec o "$@"; do printf '%s=%s ' "$o" "${OPTARG-none}"; done; echo "$o $OPTIND"; }
run ab:c -ac -bval -b -a file -c; run a -a -- -a; run a - -a; run :ab: -x -b; run ab: -x -b 2>/dev/null; run b: -b ''
set -- -q arg; OPTIND=1; getopts q o; echo $o $OPTIND
-- out
a=none c=none b=val b=-a ? 5
a=none ? 3
? 1
?=x :=b ? 3
?=none ?=none ? 3
b= ? 3
q 2
-- differs dash

## read splits as POSIX says
r() { printf '%s\n' "$2" | { IFS=$1 read a b c; printf '<%s>' "$a" "$b" "$c"; echo; }; }
r ' ' '  one two  three  four  '; r ' ' one; r : 'a::c:'; r : 'a:b:c::'; r : 'a:b:c:d:'; r ' :' ' a : b :c : '; r '' ' a b '
r ' ' 'a\ b c\\ d\ '; r ' ' 'a\
b c'
-- out
<one><two><three  four>
<one><><>
<a><><c>
<a><b><c::>
<a><b><c:d:>
<a><b><c>
< a b ><><>
<a b><c\><d >
<ab><c><>
-- differs bash

## read -r, and the end of the input
printf 'a\\b\\\nlast' | { read -r x; printf '%s\n' "$? $x"; read -r x; echo $? $x; read -r x; echo $? $x; }
-- out
0 a\b\
1 last
1

## read -d
printf 'a\nb\0c:d\\:e\\\nf:' | { read -r -d '' x; echo "$x"; read -d : x; echo "$x"; read -d: x; echo "$x"; }
-- out
a
b
c
d:ef
-- differs dash

## read takes no more than its line, from a file or a pipe
seq 6 >f; take() { read a; dd bs=2 count=1 2>/dev/null; read b; (read c); read d; echo $a $b $d; cat; }
take <f; seq 6 | take
-- out
2
1 3 5
6
2
1 3 5
6

## read sees a file that changes under it
printf 'one\ntwo\nthree\n' >f; exec 3<>f; { read a; printf 'ONE\nx\nlonger line\n' >&3; read b; read c; } <f; echo $a $b $c
-- out
one x longer line

## echo takes options
echo -n a; echo -e 'b\tc\x41\0101\c' never; echo -E 'd\n' -n; echo x -- 'e\n'
-- out
ab	cAAd\n -n
x -- e\n
-- as lbsh

## echo in POSIX mode reads escapes
echo -n a; echo 'b\tc\0101\c' never; echo -e '\e\x41'
-- out
ab	cA-e \e\x41
-- as sh
-- differs bash dash

## printf
printf '%s|%5s|%-5s|%.2s|%c|%%|\101\n' a b c def ghi
printf '%d|%5d|%-5d|%05d|%+d|% d|%.3d|%i|%.0d|\n' 1 2 3 -4 5 6 7 010 0
printf '%o|%#o|%x|%#X|%u|%#x|%08.3x|%d|%d\n' 8 8 255 255 -1 0 10 "'a" 0x10
printf '%.2f|%8.3e|%g|%*d|%-*d|%.*s\n' 3.14159 1500 0.5 4 1 3 2 1 xyz
printf '%s=%d ' a 1 b; printf '%b|%s\n' 'x\ty\0101' 'x\ty'; printf 'once\n' unused; printf '%b never' 'stop\n\c'
-- out
a|    b|c    |de|g|%|A
1|    2|3    |-0004|+5| 6|007|8||
10|010|ff|0XFF|18446744073709551615|0|     00a|97|16
3.14|1.500e+03|0.5|   1|2  |x
a=1 b=0 x	yA|x\ty
once
stop

## printf with numbered arguments
printf '%2$s %1$s\n' a b c d
-- out
b a
d c
-- differs dash bash

## printf goes on after a bad number
printf '%d %d\n' 12x 3
-- out
12 3
-- err printf: '12x' is not a number
-- status 1

## test by the number of arguments
t() { test "$@"; printf %s $?; }
t; t ''; t -n; t !; t ! ''; t -z ''; t = = =; t ! = a; t '(' '' ')'; t ! a = b; t '(' -n a ')'; t a -a ''; t a -o ''; echo
t 2 -lt 10; t ' 3' -eq +3; t -1 -ge 0; t 010 -eq 10; t a '<' b; t a = a -a ! '(' b = c -o '' ')'; echo
{ t a -eq 1; t a b; [ a; printf %s $?; } 2>/dev/null; echo
-- out
1100000110010
001000
222

## test on files
mkdir d; : >empty; echo x >full; ln -s full link; ln -s none broken; mkfifo pipe; chmod +x full; touch -d 2001-01-01 old
t() { test "$@"; printf %s $?; }
t -d d; t -f d; t -e broken; t -h broken; t -s empty; t -s link; t -p pipe; t -x full; t -x empty; t -c /dev/null; t -t 9; echo
t link -ef full; t full -ef empty; t full -nt old; t old -nt full; t old -ot full; t old -nt none; t none -ot old; echo
-- out
01101000101
0101000
-- differs dash

## umask
for mode in 027 u=rwx,g=rx,o= a+w go-w,o-x g=u =r u+X a=,u+r+w-r; do umask 022; umask $mode; printf '%s ' "$(umask)"; done; echo
umask 027; umask -S; : >f; stat -c %a f; umask u=z 2>/dev/null || umask 8 2>/dev/null || umask
-- out
0027 0027 0000 0023 0002 0333 0022 0577 
u=rwx,g=rx,o=
640
0027
-- differs dash bash

## ulimit
ulimit -n 200; ulimit -Sn 100; ulimit -n; ulimit -Hn; ulimit 4096; ulimit -f; ulimit -Sc 0; ulimit -c; ulimit -St 900; ulimit -t
ulimit -Sn 300 2>/dev/null || echo refused; ulimit -a | grep -c -E ' (100|4096|900)$'
-- out
100
200
4096
0
900
refused
3

## times
times | grep -c -E '^[0-9]+m[0-9]+\.[0-9]+s [0-9]+m[0-9]+\.[0-9]+s$'
-- out
2

## fc
printf '%s\n' 'echo one' 'echo two' 'fc -l 1 2' 'fc -s one=three 1' 'fc -lnr -2' 'fc -e "sed -i s/two/four/" 2' 'fc -l echo' |
  "$SH" -i +m 2>/dev/null
-- out
one
two
1	echo one
2	echo two
three
	echo three
	fc -l 1 2
four
6	echo four
-- differs dash bash

## an interactive shell reads ENV, shows its prompts and announces mail
echo 'PS1="[\$v]" PS2=+ v=1 MAILCHECK=0 MAILPATH="box%mail for \$v"' >rc
printf '%s\n' 'v=2' 'if :' 'then echo x >box; fi' | ENV='$PWD/rc' "$SH" -i +m 2>&1; echo
-- out
[1][2]+mail for 2
[2]
-- differs dash bash
