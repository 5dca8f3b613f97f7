## assignments before a command last as long as POSIX says
show() { echo "$v"; printenv v; }
v=outer; v=program printenv v; v=function show; v=builtin true; v=command command :; echo $v
v=special :; echo $v; printenv v || echo not exported
a=1 b=$a printenv b; v=new echo $v
-- out
program
function
function
outer
special
not exported
1
special
-- differs bash

## the status of a command without a name
x=$(exit 3); echo $?; x=$(exit 3) y=$(exit 4); echo $?; false; x=$?; echo $? $x; $(exit 5); echo $?; false; $nothing; echo $?
-- out
3
4
0 1
5
0

## not found, and not executable
: >plain; mkdir folder; printf '#!/no/such\n' >lost; printf '\177X\0\0' >binary; chmod +x lost binary
for name in no-such-command ./none '' ./plain ./folder ./lost ./binary; do "$name" 2>/dev/null; echo $?; done
-- out
127
127
127
126
126
127
126

## a script without #! is run by a new shell
echo 'echo "$0 $1 ${private-unset} $public"; exit 7' >script; chmod +x script
private=1; export public=2; ./script a; echo $?; ./script b | cat; PATH=:$PATH; script c >/dev/null; echo $?
-- out
./script a unset 2
7
./script b unset 2
7

## the search order is special built-in, function, built-in, PATH
true() { echo function; }; true; command true; unset -f true; true
mkdir a b; echo 'echo a' >a/tool; echo 'echo b' >b/tool; chmod +x b/tool; PATH=$PWD/a:$PWD/b:$PATH; tool
eval 'exit() { :; }'
-- out
function
b
-- err exit: a special built-in cannot be redefined
-- status 2

## a remembered program that has gone is looked for again
mkdir a b; echo 'echo a' >a/tool; echo 'echo b' >b/tool; chmod +x a/tool b/tool; PATH=$PWD/a:$PWD/b:$PATH
tool; mv a/tool saved; tool; mv saved a/tool; tool; hash -r; tool
PATH=$PWD/b tool; tool
-- out
a
b
b
a
b
a
-- differs dash

## pipelines
false | true; echo $?; true | (exit 3); echo $?; v=1; v=2 | v=3; echo $v
yes | head -n 1; while :; do echo built-in; done | head -n 1
-- out
0
3
1
y
built-in

## pipefail
set -o pipefail; (exit 2) | (exit 3) | true; echo $?; true | true; echo $?; ! false | true; echo $?
v=$(false | cat); echo $?; (exit 4) | true & wait $!; echo $?
-- out
3
0
0
1
4
-- differs dash

## a word of a stage is expanded once, and its effects stay there
i=0; /bin/echo $((i += 1)) ${d=x} $(echo ran >>log) | cat; echo $i ${d-unset}; cat log
set -u; cat $unset_one 2>/dev/null | echo next; echo alive
-- out
1 x
0 unset
ran
next
alive
-- err unset_one: parameter not set

## functions
f() { echo $# "$1"; set -- changed; return 3; echo never; }
set -- a b; f x; echo $? $*
g() { g() { echo second; }; echo first; }; g; g
h() { unset -f h; echo still running; }; h
r() { false; return; }; r; echo $?; s() { (return 4; echo never); echo $?; }; s
-- out
1 x
3 a b
first
second
still running
1
4

## local
inner() { echo "$v"; v=changed; }
outer() { local v=local w; w=1; inner; echo "$v"; unset v; echo "${v-unset}"; }
export v=global; outer; echo $v ${w-unset}; printenv v
late() { x=1 local a=2; eval 'local b=3'; echo $a $b; }; late; echo ${a-unset} ${b-unset}
-- out
local
changed
unset
global unset
global
2 3
unset unset

## a local without a value starts unset
v=1; f() { local v; echo ${v-unset}; }; f
-- out
unset
-- as lbsh

## in POSIX mode it keeps the outer value
v=1; f() { local v; echo ${v-unset}; }; f
-- out
1
-- as sh
-- differs bash

## break and continue
for a in 1 2 3; do for b in x y; do
  [ $a = 1 ] && continue 2; [ $a = 3 ] && break 9; echo $a$b; continue; echo never
done; done
while break; do echo never; done; for a in 1; do eval break; echo never; done
i=0; while i=$((i + 1)); [ $i -lt 3 ] && continue; [ $i -lt 4 ]; do echo $i; false; done; echo $?
-- out
2x
2y
3
1

## a sourced file can leave its caller's loop
echo break >file; for a in 1 2; do echo $a; . ./file; done
-- out
1
-- as lbsh

## dot
echo 'v=set; return 5; v=never' >file; . ./file; echo $? $v
mkdir bin; echo 'echo found $1' >bin/lib; PATH=$PWD/bin:$PATH; set -- arg; . lib
: >empty; false; . ./empty; echo $?
printf '\n\nno-such-command\n' >broken; . ./broken
-- out
5 set
found arg
0
-- err ./broken: line 3: no-such-command: not found
-- status 127

## eval
false; eval; echo $?; false; eval 'echo $?'; eval echo '$((1' + '2))'; eval 'a=1
b=$a'; echo $b; f() { eval 'return 6'; }; f; echo $?
-- out
0
1
3
1
6

## exec
(v=exported exec printenv v; echo never); (exec no-such-command; echo never) 2>/dev/null; echo $?
-- out
exported
127

## death by a signal is 128 more than its number
{ (while :; do :; done) & kill -KILL $!; wait $!; echo $?; } 2>/dev/null; kill -l 137
-- out
137
KILL

## the command line
"$SH" -c 'echo $0 $# $1' name a b; echo 'echo $0 $1' >file; "$SH" file c; "$SH" -- file d; "$SH" - file e
echo 'echo $1' | "$SH" -s f; "$SH" -ec 'false; echo never'; "$SH" -o noglob +e -c 'echo *'; "$SH" -c ''; echo $?
"$SH" missing 2>/dev/null; echo $?; "$SH" -Z 2>/dev/null; echo $?; "$SH" -c 2>/dev/null; echo $?
-- out
name 2 a
file c
file d
file e
f
*
0
127
2
2
-- differs dash

## a message shows control characters as text
"$(printf 'a\033[2Jb\nc')"
-- err a\x1b[2Jb\nc: not found
-- status 127
