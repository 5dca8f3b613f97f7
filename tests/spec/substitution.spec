## only trailing newlines are removed
v=$(printf '\n a\n\nb \n\n'); printf '<%s>\n' "$v"; printf 'a\0b' >f; echo "$(cat f 2>/dev/null)"
-- out
<
 a

b >
ab
-- differs bash

## no variable leaks
v=1 n=1; unset u; export e=1
f() { v=2; u=2; e=2; : $((n += 1)) ${w=2}; local l=2; for i in 2; do :; done; IFS=2; echo "$v$u$e$n"; }
echo "$(f)" "$(v=3; echo "$(v=4; echo $v)$v")" $v ${u-unset} $n ${w-unset} ${l-unset} ${i-unset} ${#IFS}; printenv e
-- out
2222 43 1 unset 1 unset unset unset 3
1

## nor does a local of the calling function, or an export under set -a
f() { local v=1; : "$(v=2; g)"; echo $v; }; g() { local v=3; exit 0; }; f; echo ${v-unset}
set -a; : "$(new=1)"; printenv new || echo not exported
-- out
1
unset
not exported

## nor do parameters, options, functions, the directory, the mask or traps
set -- a b; f() { shift; set -- x; }
: "$(shift)" "$(set -- z)" "$(f 1 2)" "$(set -f)" "$(g() { :; })" "$(cd /)" "$(umask 077)" "$(trap 'echo t' USR1)" "$(readonly v)" "$(alias a=b)"
v=1; echo $* /de?; command -v g a; [ "$PWD" != / ] && umask; trap
-- out
a b /dev
0022

## nor the place of getopts
getopts ab o -ab; : "$(OPTIND=1)"; getopts ab o -ab; echo $o
-- out
b

## exit, return, break and errors end only the substitution
v=$(echo a; exit 3; echo never); echo $? $v
f() { v=$(return 4; echo never); echo $? $v; }; f
for i in 1 2; do v=$(for j in 1; do break 2; done); echo $i; done
v=$(echo b; : ${u?}; echo never) || echo failed $v
readonly r=1; v=$(r=2; echo never) || echo failed $v
-- out
3 a
4
1
2
failed b
failed
-- err r: is read only

## $? inside is that of the last command, and outside is not changed
false; echo $(echo $?; true) $?
-- out
1 1
-- differs bash

## a function that is redefined is judged again
f() { echo pure; }; g() { echo "$(f)"; }; g; f() { cd /; echo moved; }; g; [ "$PWD" != / ] && echo stayed
echo() { umask 077; }; : "$(printf x)"; unset -f echo; umask
-- out
pure
moved
stayed
0022

## standard output is a pipe there
echo $([ -p /dev/stdout ] && echo pipe; [ -t 1 ] || echo no terminal; echo a >/dev/stdout; echo "$(/bin/echo b)")
echo $([ -p /dev/stdout ] && echo pipe)
-- out
pipe no terminal a b
pipe

## set -e holds inside
set -e; v=$(false; echo never) || :; (v=$(false; echo never); echo never) | cat; echo "$(false; echo never)".
-- out
.

## the output of a background job is waited for
echo $(echo early; (sleep 0.1; echo late) &)
-- out
early late

## a job that has let go of the pipe is not
mkfifo gate; v=$({ (read -r _ <gate) & } >/dev/null; echo done); echo $v; echo >gate
-- out
done
-- differs dash bash
