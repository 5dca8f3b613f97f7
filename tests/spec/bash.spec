-- as lbsh

## [[ ]]
v='a b' p='a*' n=; t() { printf %s $?; }
[[ $v == a* ]]; t; [[ $v == "a*" ]]; t; [[ $v = $p ]]; t; [[ $v != "$p" ]]; t; [[ $n ]]; t; [[ -z $n && ! -d /no ]]; t; echo
[[ a < b ]]; t; [[ 2 -lt 10 ]]; t; [[ 1+1 -eq 2 ]]; t; [[ a || '' && '' ]]; t; [[ (a || '') &&
  '' ]]; t; [[ x.c == *.@(c|h) ]]; t; [[ -v v && -o braceexpand ]]; t; [[ a || $(echo never >&2) ]]; t; echo
-- out
010010
00001000

## =~ and BASH_REMATCH
[[ 'key = 42' =~ ^([a-z]+)\ =\ (x)?([0-9]+)$ ]] && declare -p BASH_REMATCH
dot='.'; [[ ab =~ a$dot ]] && [[ ! ab =~ a"$dot" ]] && [[ 'a b' =~ (a b|c) ]] && [[ . =~ ["."x] ]] && echo quoting
[[ a =~ b ]]; echo $? ${#BASH_REMATCH[@]}; bad='('; [[ a =~ $bad ]] 2>/dev/null; echo $?
-- out
declare -a BASH_REMATCH=([0]="key = 42" [1]="key" [2]="" [3]="42")
quoting
1 0
2

## (( )), let and for (( ))
((x = 2 ** 4, x > 9)); echo $? $x; ((0)); echo $?; let y=x/2 'z = y - 8'; echo $? $y; ((1 / 0)) 2>/dev/null; echo $?
for ((i = 0, j = 3; i < j; i++)); do ((i == 1)) && continue; echo $i; done; for ((;;)) { break; }
sum='x + 1'; echo $((sum * 2)) $((2#101 + 16#ff + 10#08)); ((echo subshells) )
-- out
0 16
1
1 8
1
0
2
34 268
subshells

## function, source, ;;& and builtin
function a { echo a; }; function b-c() (echo b); a; b-c; echo 'echo $1 $#' >lib; source lib x y
case ab in a*) echo one ;;& x) echo never ;;& *b) echo two ;; *) echo never;; esac
cd() { builtin cd "$@" && echo moved; }; cd /; type -t cd if a ls echo; type -P echo >/dev/null && unset a && ! type -t a
-- out
a
b
x 2
one
two
moved
function
keyword
function
file
builtin

## select
select v in a 'b c'; do echo "$REPLY=$v"; [ "$v" = a ] && break; done 2>menu <<<$'2\nx\n1'; head -n 2 menu
-- out
2=b c
x=
1=a
1) a
2) b c

## time
TIMEFORMAT='%2R %%'; { time true | false; } 2>f; echo $?; grep -c -E '^[0-9]+\.[0-9]{2} %$' f; { time -p :; } 2>&1 | cut -d' ' -f1
-- out
1
1
real
user
sys

## brace expansion
v=V; echo a{b,c{d,e},}f {1..3} {08..10} {5..1..2} {-1..1} {a..e..2} {x,y}{1,2} {$v,"q r"}
echo {} {a} '{a,b}' \{a,b} {a..1} ${v:-{a,b}} {a,b; set +B
echo {a,b}
-- out
abf acdf acef af 1 2 3 08 09 10 5 3 1 -1 0 1 a c e x1 x2 y1 y2 V q r
{} {a} {a,b} {a,b} {a..1} V} {a,b
{a,b}
-- differs bash

## one without end is refused
echo {1..9999999999}
-- err a brace expansion is too large
-- status 2
-- differs bash

## replacing
v=banana s='*'; echo ${v/a/o} ${v//a/o} ${v/#b/B} ${v/%a/A} ${v//a} ${v/n*/} ${v//[an]/.} ${v/#/>} "${v//"$s"/x}" ${v//$s/x}
p=a/b; echo ${p//\//|} ${v/nan/[&]} ${v/nan/\&} "${v/a/'q r'}" ${v///x} "${unset_one/#/x}"
-- out
bonana bonono Banana bananA bnn ba b..... >banana banana x
a|b ba[nan]a ba&a bq rnana banana 

## slices, case and quoting
v=héllo; set -- a b c d; echo ${v:1:2} ${v:3} ${v: -2:1} ${v:1:-1} ${v:9}. ${v:(1+1):$#} "${@:2:2}" "${*: -1}"
echo ${v^} ${v^^} ${v^^[lo]} "${HOME:0:0}${v@U}"; u=ABC; echo ${u,} ${u,,}; q="it's"; echo ${q@Q}
-- out
él lo l éll . llo b c d
Héllo HÉLLO héLLO HÉLLO
aBC abc
'it'\''s'

## indirection
v=value p=v a=(x y) e='a[1]' all='a[@]' n=1 prefix_a=1 prefix_b=2; set -- first last
echo ${!p} ${!e} "${!all}" ${!n} ${!#} ${!p:1:2} ${!prefix_@}
-- out
value y x y first last al prefix_a prefix_b

## shopt for patterns
mkdir -p d/e; : >a.c >b.h >.dot >d/x.c >d/e/y.c
shopt -s extglob
echo !(*.c) @(a|b).? +([ab]).c ?(x)a.c; v=aab00; echo ${v##+(a)} ${v%%*(0)} ${v//+(0|a)/-}
shopt -s nullglob; echo none* .; shopt -s dotglob; echo *; shopt -u dotglob; shopt -s globstar; echo **/*.c; echo d/** **/
shopt -q nullglob && shopt -p dotglob; shopt -s failglob; (echo none*) 2>/dev/null || echo failed
-- out
b.h d a.c b.h a.c a.c
b00 aab -b-
.
.dot a.c b.h d
a.c d/e/y.c d/x.c
d/ d/e d/e/y.c d/x.c d/ d/e/
shopt -u dotglob
failed

## redirections
both() { echo out; echo err >&2; }; v='a  b'; cat <<<$v; both &>f; both &>>f; both >&g; cat f g | wc -l; both |& wc -l
exec {fd}>h; echo named >&$fd; exec {fd}>&-; echo "$(<h)" $((fd > 9)); exec 3>i 4>&3-; (: >&3) 2>/dev/null || echo moved
-- out
a  b
6
2
named 1
moved

## process substitution
paste <(echo a) <(echo b | tr b B); while read -r v; do last=$v; done < <(seq 3); echo $last
echo text > >(tr a-z A-Z >f); wait $!; cat f; : <(exit 3); wait $!; echo $?; jobs
before=(/proc/$$/fd/*); for i in 1 2 3; do cat <(:); done; after=(/proc/$$/fd/*); [ "${after[*]}" = "${before[*]}" ] && echo closed
-- out
a	B
3
TEXT
3
closed

## wait does not hang on one that reads the shell's own output
(exec > >(cat >/dev/null); : & wait; echo waited >&2) 2>&1
-- out
waited
-- differs bash

## wait -n and disown
mkfifo gate; (read -r _ <gate; exit 2) & (exit 3) & wait -n -p id; echo $? $((id == $!)); echo >gate; wait -n; echo $?; wait -n; echo $?
read -r _ <gate & disown; jobs; wait; echo >gate
-- out
3 1
2
127

## the ERR trap
trap 'echo "failed $? at $LINENO"' ERR
false; false || :; if false; then :; fi; true | false
f() { false; echo in f; return 4; }
f; (false; :); v=$(false; :)
set -E; f
set -e; (exit 5) >/dev/null; echo never
-- out
failed 1 at 2
failed 1 at 2
in f
failed 4 at 4
failed 1 at 3
in f
failed 4 at 5
failed 5 at 6
-- status 5
-- differs bash

## PIPESTATUS
(exit 2) | true | false; echo "${PIPESTATUS[@]}"; echo "${PIPESTATUS[@]}"; ! false | true; echo "${PIPESTATUS[@]}"
if false | (exit 3); then :; else echo "${PIPESTATUS[1]}"; fi
-- out
2 0 1
0
1 0
3

## RANDOM and SECONDS
RANDOM=7; a="$RANDOM $RANDOM $RANDOM"; RANDOM=7; : "$(RANDOM=1)"; [ "$a" = "$RANDOM $RANDOM $RANDOM" ] && echo repeats
for i in 1 2 3 4 5 6; do echo $(echo $RANDOM); done | sort -u | { read -r x; read -r y; echo $((x != y && x < 32768)); }
SECONDS=100; echo $((SECONDS >= 100 && SECONDS < 200)) $((UID == $(id -ru))) $(($(echo $BASHPID) != $$)) ${BASH_VERSION-unset}
-- out
repeats
1
1 1 1 unset
-- differs bash

## $_ is the last argument of the last command
mkdir -p 'a dir' && cd "$_"; echo "${PWD##*/}" word
echo "$_" "$(: other)"
-- out
a dir word
word 

## such a variable can be exported
export UID; [ "$(printenv UID)" = "$(id -ru)" ] && echo exported
-- out
exported

## FUNCNAME and BASH_SOURCE
echo 'echo "${BASH_SOURCE[@]}"; inner() { echo "${FUNCNAME[@]}" "${BASH_SOURCE[@]}" "${BASH_LINENO[@]}"; }' >lib
. ./lib; outer() { inner; }
outer; echo "${FUNCNAME-none}" "$BASH_SOURCE"
-- out
./lib ../script
inner outer main ./lib ../script ../script 2 3 0
none ../script

## pushd, popd and dirs
mkdir a b; pushd a; pushd ../b; pushd; pushd +2; dirs -v; popd; popd +1; dirs +0; popd 2>/dev/null || echo empty; echo ~- | sed 's|.*/||'
-- out
~/work/a ~/work
~/work/b ~/work/a ~/work
~/work/a ~/work/b ~/work
~/work ~/work/a ~/work/b
 0  ~/work
 1  ~/work/a
 2  ~/work/b
~/work/a ~/work/b
~/work/a
~/work/a
empty
work

## the options of read
printf 'aéc\nline two\nxy\nz' | { read -n 2 a; read -n 9 b; read; read -N 4 c; printf '<%s>' "$a" "$b" "$REPLY" "$c"; echo; }
read -u 3 -r 'v[1]' 3<<<word; echo ${v[1]}; mkfifo p; exec 4<>p; printf part >&4; read -t 0.1 -u 4 t; echo $(($? > 128)) $t; read -t 0 -u 4; echo $?
-- out
<aé><c><line two><xy
z>
word
1 part
1

## printf -v, %q and %T
printf -v v '%s-%03d' a 7; printf -v 'a[2]' %s "$v"; echo "${a[2]}"; printf '%q ' 'a b' "it's" '' '~' $'\n' plain; echo
TZ=UTC0 printf '%(%F %H:%M)T\n' 86400
-- out
a-007
a\ b it\'s '' \~ $'\n' plain 
1970-01-02 00:00

## compgen and complete
mkdir dir; : >data; my_one=1 my_two=2; compgen -W 'start stop go' st; compgen -v my_; compgen -d d; compgen -f -X '!*a' -P '<' -S '>' d
f() { COMPREPLY=("$2-x"); }; compgen -F f w 2>/dev/null; compgen -W a b || echo none; complete -o nospace -W 'a b' tool; complete -p tool
-- out
start
stop
my_one
my_two
dir
<data>
w-x
none
complete -o nospace -W 'a b' tool

## idioms of bash scripts
s=a; s="${s:+$s$'\n'}b"; echo "$s"; (return 0 2>/dev/null) && echo sourced || echo run
set -- x y; IFS=, eval 'joined="$*"'; v=2 eval 'printenv v'; f() { IFS=: local z=1; echo $z; }; f; echo "$joined" ${#IFS} ${v-unset}
for _ in 1; do :; done; : last; echo $_; g() { local -; set -f; }; g; echo /de?
[[ 'a\b' =~ ^[[:alnum:]\.]+$ ]] || echo no backslash; s=1 e='s=7'; s=$s$((e)); echo $s
(exit 4) & pid=$!; wait -n; wait $pid; echo $?; : "$(echo <(:))"; [ $pid = $! ] && echo same job
-- out
a
b
run
2
1
x,y 3 unset
last
/dev
no backslash
17
4
same job

## an ERR trap that a function sets holds in its caller
setup() { trap 'echo failed' ERR; }; main() { setup; false; :; }; main
-- out
failed

## a local OPTIND leaves the caller's place in a group
log() { local OPTIND o; while getopts nm o; do :; done; }; set -- -abc; while getopts abc o; do echo $o; log -nm; done
-- out
a
b
c

## any text is a key, in arithmetic and for -v
declare -A m; for k in '"q"' 'a]b' 'a[' '$(x)' "it's" 'b\' @; do ((m[$k]++)); [[ -v m[$k] ]] && printf %s $((m[$k] + ${m[$k]})); done; echo
-- out
2222222
-- differs bash

## what is missing is named
for text in 'coproc cat' 'shopt -s extdebug' 'v=1; echo ${v@K}' 'mapfile -C f'; do
  "$SH" -c "$text" </dev/null 2>&1 | sed 's/.*line 1: //'
done
-- out
syntax error: bash's coproc is not supported
shopt: extdebug: unknown or unsupported option
bash's ${…@K} is not supported
mapfile: bash's callbacks (-C and -c) are not supported
-- differs bash

## POSIX mode keeps the meaning of a POSIX script
echo {a,b} $"c" $[1]; echo late &>f; wait; ((echo subshell)); a+=b 2>/dev/null || a[0]=b 2>/dev/null || echo commands
SECONDS=x RANDOM=5; echo $SECONDS $RANDOM ${UID-unset} "$(<../script)" {fd}>g; cat g; select() { echo function; }; select; time() { :; }
-- out
{a,b} $c $[1]
late
subshell
commands
x 5 unset  {fd}
function
-- as sh
-- differs bash
