-- as lbsh

## in a script that names bash, shift past the end only fails
#!/bin/bash
f() { shift; echo $?; shift 3 || echo "$#"; }; f; f a b
-- out
1
0
0
1

## there too, export keeps its assignments and a failed jump ends the script
#!/bin/bash
x=1 export x; y=2 :; echo $x ${y-unset}
for jump in 'exit ""' 'return ""' 'exit 1 2' 'break 0' 'continue x'; do
  (f() { for i in 1; do eval "$jump"; done; }; f; echo ran on) 2>/dev/null || echo stopped
done | uniq -c
-- out
1 unset
      5 stopped
-- differs bash

## a second wait gives the same status
(exit 3) & wait $!; wait $!; echo $?
-- out
3

## BASH_COMMAND and caller in an ERR trap
set -Eu; trap 'echo "$BASH_COMMAND at $LINENO"' ERR
where() { caller; caller 0; caller 1; caller 2 || :; }
f() { test -z "$1"
  where; }
f x
-- out
test -z "$1" at 3
4 ../script
4 f ../script
5 main ../script

## the DEBUG and RETURN traps
f() { trap 'echo left $1; trap - RETURN' RETURN; g; return 3; }; g() { :; }; f x; echo $?; g
trap 'echo "<$BASH_COMMAND>"' DEBUG; v=1; g; ((v)); trap - DEBUG
set -T; trap 'echo "${FUNCNAME-}"' RETURN; g; trap -p RETURN
-- out
left x
3
<v=1>
<g>
<((v))>
<trap - DEBUG>
g
trap -- 'echo "${FUNCNAME-}"' RETURN

## exported functions
f() { if [ "$1" ]; then cat <<E
a $1
E
fi; for i in b; do echo $i & done; wait; }; g() (echo sub); export -f f g
"$SH" -c 'f 1; g'; bash -c 'f 2; g; h() { echo h; }; export -f h; "$0" -c h' "$SH"
g() { echo new; }; "$SH" -c g; unset -f g; export -nf f; env | grep -c BASH_FUNC
-- out
a 1
b
sub
a 2
b
sub
h
new
0
-- status 1

## an entry that is more than a function runs nothing
env 'BASH_FUNC_f%%=() { :; }; echo ran' 'BASH_FUNC_g%%=() { :; }
echo ran' 'BASH_FUNC_echo ran; h%%=() { :; }' 'BASH_FUNC_/bin/echo%%=() { echo ran; }' "$SH" -c 'declare -F; /bin/echo safe'
-- out
safe
-- differs bash

## read-only functions
f() { echo old; }; readonly -f f; (f() { :; }) 2>/dev/null || (unset -f f) 2>/dev/null || f
-- out
old

## a function is listed with its name on a line of its own
f() { a; if b; then c; d; fi; }; declare -f f | cat -E; eval "g() $(declare -f f | tail -n +2)"; declare -F g
-- out
f () $
{ $
    a;$
    if b; then $
        c;$
        d$
    fi$
}$
g
-- differs bash

## lastpipe
shopt -s lastpipe; seq 3 | while read -r n; do /bin/true; sum=$((sum + n)); done; echo $sum
(exit 2) | (exit 3) | read -r x; echo ${PIPESTATUS[@]}; set -o pipefail; false | true; echo $?
f() { yes | return 5; }; set +o pipefail; f; echo $?
-- out
6
2 3 1
1
5

## nocasematch and nocaseglob
shopt -s nocasematch nocaseglob; v=ÄbC; touch a.JPG b.jpg
[[ $v == äB? && $v =~ ^.B && $v == "äBc" && B == [a-c] && B != [!a-c] && - == [a-] ]] && case YES in y*) echo "${v/c/x}" "${v%c}" *.jpg; esac
-- out
Äbx ÄbC a.JPG b.jpg

## GLOBIGNORE
mkdir d; touch .a keep.o x.c d/y.o; GLOBIGNORE='*.o:[[:digit:]]*'; echo * d/*
-- out
.a d x.c d/y.o

## a script that names bash gets its way where POSIX has another
cat >body <<'END'
set -e; x=$(false; echo on); echo $x; set +e
touch .a; HOME=/h; echo .* PREFIX=~/a:~/b --x=~/a "q=~"
{ . ./missing || exec 3<missing || : >no/f || eval 'if' || export 1a || echo recovered; } 2>/dev/null
echo piped | { cat & wait; }; { cat & wait; } <<<redirected; trap -p INT; trap -p
(ulimit -f 1; grep -c 'file size  *1024 ' /proc/self/limits) | cat; ((BASH_VERSINFO[0] >= 5)) && echo ${BASH_VERSION%%.*}
f() { :; }; type f | head -1
exit bad 2>/dev/null; echo ran on
END
for first in '#!/bin/bash' '#! /usr/bin/env bash'; do { echo "$first"; cat body; } >s; "$SH" s; done | sort | uniq -c
-- out
      2 .a PREFIX=/h/a:/h/b --x=~/a q=~
      2 1
      2 5
      2 f is a function
      2 on
      2 piped
      2 recovered
      2 redirected

## a reference with the name of the caller's variable
add() { local -n list=$1; list+=("$2"); }; list=(a); add list b; echo "${list[@]}"
-- out
a b
-- differs bash

## an array that is assigned itself and more
a=(x 'y z'); a=("${a[@]}" "${#a[@]}" w); unset 'a[0]'; a=("${a[@]}" v); declare -p a
-- out
declare -a a=([0]="y z" [1]="2" [2]="w" [3]="v")

## characters of a long text in any order
s=$(printf 'abc%.0s' {1..12})é€x; s+=$s; for i in 37 76 75 36 0 77 78 -2; do printf %s "${s:i:1}"; done; echo " ${#s} ${s:74:-1}"
s=é$s; echo ${s:37:1}; LC_ALL=C; echo ${#s}
-- out
€€ééax€ 78 cé€
é
86

## read with a count or a time limit
printf 'aé\\\nb\ncd\n' >f
f() { read -n3 x; read -t 60 y; read -N2 z; echo "$x|$y|$z"; wc -c; }; cat f | f; f <f
read -n2 x <<<abc; read -t0 <<<x && echo $x
-- out
aéb||cd
1
aéb||cd
1
ab

## smaller features
x='a b'; declare -i n=1; p='\101$x'; echo $[1 + $n] "${x@A}" "${n@A}" "${p@P}" $BASH_SUBSHELL $(echo $BASH_SUBSHELL)
[ "${GROUPS[0]}" = "$(id -g)" ] && (exec -a name sh -c 'echo $0'); (exec -c env); alias a=b; alias -p; umask -p
hash sh; hash -t sh >/dev/null && hash -d sh; (ulimit -S -c 0 -n 50; ulimit -n; ulimit -n hard; [ $(ulimit -n) = $(ulimit -Hn) ])
true & wait -p id $!; [ $id = $! ] && (BASH_XTRACEFD=1; set -x; : traced); "$SH" --noprofile --norc -lc 'logout 3'; echo $?
mkdir real; ln -s real link; set -P; cd link; echo ${PWD##*/}
-- out
2 x='a b' declare -i n='1' Aa b 0 1
name
alias a='b'
umask 0022
50
+ : traced
3
real

## /dev/tcp
mkfifo port; python3 -c 'import socket
s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1], flush=True)
c = s.accept()[0]; c.sendall(c.recv(9).upper())' >port & read -r port <port
exec 3<>/dev/tcp/127.0.0.1/$port; echo hi >&3; cat <&3; wait
-- out
HI

## a function or a stage in the background lets go of the output that it has redirected
#!/bin/bash
spin() { until [ -e go ]; do sleep 0.05; done; }
: "$(spin >/dev/null &)" "$( { spin; } 2>/dev/null | { spin; } >/dev/null &)"; : >go; sleep 0.1; echo ended
-- out
ended

## a job that has ended vanishes during a substitution or a timed read
#!/bin/bash
(sleep 0.1; exit 3) & x=$(while [ -d /proc/$! ]; do sleep 0.02; done; echo gone; exit 4); echo $? $x; wait $!; echo $?
mkfifo p; sleep 0.1 & for i in 1 2 3 4 5 6 7 8 9; do [ -d /proc/$! ] && read -t 0.$i <>p; done; [ -d /proc/$! ] || echo gone
-- out
4 gone
3
gone

## a subshell's named descriptor is its own, and a process substitution needs no high one
#!/bin/bash
(echo ${fd:+set}) {fd}>file; echo ${fd-unset}; ulimit -n 32; cat <(echo a)
-- out
set
unset
a

## a background command reads the input of its subshell or job
#!/bin/bash
echo hi >f; (cat & wait) <f; { cat & wait; } <f & wait
-- out
hi
hi
-- differs bash

## unset uncovers what a caller's local variable hid
#!/bin/bash
up() { unset -v "$1"; eval "$1=\$2"; }; f() { local r=own; up r 5; }; g() { local r=0; f; echo $r; }; r=top; g; echo $r
own() { local r=1; unset r; echo ${r-unset}; }; own; trap : INT; trap -p INT
-- out
5
top
unset
trap -- ':' SIGINT

## a subscript within an arithmetic string is expanded once
#!/bin/bash
declare -A c; w=k; let 'c[$w]++'; v='$w'; (( c[$v] += 5 )); echo ${c[k]} "${c[$v]}"
a=(1 2); i=1; let 'a[$i]++'; e='a[$i]+1'; echo $((e))
c['a$b']=3; [[ c[$v] -eq 5 ]] && echo $((c[a\$b]))
-- out
1 5
4
3

## a descriptor that one command has moved comes back, and two more classes
#!/bin/bash
exec 3>f; { echo a; } >&3-; echo b >&3; cat f
s='a_b-c'; echo "${s//[^[:ascii:]]/.}" "${s//[[:word:]]/.}"
-- out
a
b
a_b-c ...-.

## a trap waits for a child whose redirection waits
#!/bin/bash
mkfifo p; trap 'echo trapped; v=1' USR1
(sleep 0.1; kill -USR1 $$; sleep 0.1; echo x >p) & cat >out <p; cat out; v=
(sleep 0.1; kill -USR1 $$; sleep 0.1; echo y >p) & x=$(<p); echo $x $v
trap 'exit 0' TERM; (sleep 0.1; kill $$; sleep 0.1; : <>p) & (echo z) 2>/dev/null >p; echo no
-- out
trapped
x
trapped
y 1
-- differs bash
