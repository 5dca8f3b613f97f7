## deep nesting is refused, and anything less runs
nest() { awk -v n=$1 -v a="$2" -v b="$3" -v c="$4" 'BEGIN { for (i = 0; i < n; i++) printf "%s", a; printf "%s", b; for (i = 0; i < n; i++) printf "%s", c; print "" }'; }
try() { nest 200 "$@" >near; nest 100000 "$@" >far; "$SH" near; "$SH" far 2>&1 | grep -c nested; }
try '{ ' 'echo group' '; }'; try '( ' 'echo subshell' ' )'; try 'echo $(' 'echo substitution' ')'; try '! ! ' 'echo negation' ''
{ printf 'echo '; nest 100000 '${u-' x '}'; } | "$SH" 2>&1 | grep -c nested
{ printf 'echo $(('; nest 100000 '(' 1 ')' | tr -d '\n'; echo '))'; } | "$SH" 2>&1 | grep -c nested
test $(nest 100000 '( ' x ' )') 2>&1 | grep -c nested
-- out
group
1
subshell
1
substitution
1
negation
1
1
1
1
-- differs dash bash

## endless recursion is an error
echo '. ./self' >self
for text in 'f() { f; }; f' 'f() { { if :; then while :; do f; done; fi; }; }; f' 'e="eval \$e"; e='\''eval "$e"'\''; eval "$e"' \
  'ulimit -Sn 1000; . ./self' 'ulimit -s 256; exec "$SH" -c "f() { f; }; f"'; do
  "$SH" -c "$text" 2>err; [ $? -le 2 ] && grep -c -E 'nested|Too many open' err
done
f() { [ $1 = 0 ] || f $(($1 - 1)); }; f 1000; echo deep enough
-- out
1
1
1
1
1
deep enough
-- differs dash bash

## parentheses that only look like arithmetic do not take exponential time
text='echo x'; i=0; while [ $i -lt 60 ]; do text="echo \$(($text) )"; i=$((i + 1)); done; "$SH" -nc "$text"; echo $?
-- out
0
-- differs dash bash

## a word and a here-document of 10 MB
head -c 10000000 /dev/zero | tr '\0' a >text
{ printf v=; cat text; printf '\necho ${#v}; wc -c <<END\n'; fold -w 99 text; printf '\nEND\n'; } >script; "$SH" script
{ printf v=; sed 's/aa/\\a/g' text; printf '\necho ${#v}\n'; } | "$SH"
-- out
10000000
10101011
5000000

## a million arguments
set -- $(seq 1000000); f() { echo $# ${1000000}; }; f "$@"; while [ $# -gt 1 ]; do shift; done; echo $1
-- out
1000000 1000000
1000000
-- differs dash bash

## many stars against a long text
v=$(head -c 1000000 /dev/zero | tr '\0' a); case $v in *a*a*a*a*a*b | *a*a*a*a*a*b*) echo wrong;; *) echo no match;; esac
a=${v##*a*a*a*a*a*b} b=${v%%*a*a*b*a*a} c=${v#*[b]} d=${v%b*}; echo ${#a} ${#b} ${#c} ${#d}
: >"$(printf %.250s "$v")"; echo *a*a*a*a*a*a*a*a*a*b
-- out
no match
1000000 1000000 1000000 1000000
*a*a*a*a*a*a*a*a*a*b
-- differs dash bash

## a long chain is not deep
awk 'BEGIN { for (i = 0; i < 100000; i++) printf ": && "; printf "echo $((0"; for (i = 0; i < 100000; i++) printf "+1"; print "))" }' | "$SH"
awk 'BEGIN { printf "if false; then :"; for (i = 0; i < 100000; i++) printf "; elif false; then :"; print "; else echo else; fi" }' | "$SH"
-- out
100000
else
-- differs dash bash
