## wait
set -o posix; (exit 3) & a=$!; (exit 4) & b=$!; wait $b; echo $?; sleep 0.05; wait $a; echo $?; wait $a; echo $?
false & wait; echo $?; wait 1; echo $?; true | (exit 5) & wait $!; echo $?; (exit 6) & (wait $!; echo $?); wait %%; echo $?
-- out
4
3
127
0
127
5
127
6
-- differs dash bash

## a background list reads from /dev/null
echo data >f; { cat & wait; cat | cat & wait; } <f; cat <f & wait; echo piped | cat & wait
-- out
data
piped
-- differs bash

## a job that has ended does not answer to kill -0
sleep 0.05 & while kill -0 $! 2>/dev/null; do :; done; wait $!; echo $?
-- out
0

## jobs, and the ways to name one
mkfifo gate; read -r first <gate & one=$!; (read -r second) <gate & jobs; [ "$(jobs -p %1)" = $one ] && echo pid
jobs %read %?second >list; cut -c1-5 list; jobs %?gate 2>/dev/null || echo ambiguous; jobs %9 2>/dev/null || echo none
kill %- %+; wait %1; echo $?; wait %2; jobs
-- out
[1] - Running                 read -r first <gate
[2] + Running                 ( read -r second ) <gate
pid
[1] -
[2] +
ambiguous
none
143
-- differs dash bash

## a finished job is listed once
(exit 2) & while kill -0 $! 2>/dev/null; do :; done; jobs; jobs
-- out
[1] + Done(2)                 ( exit 2 )
-- differs dash bash

## a subshell lists only the jobs that are still there
sleep 0.05 & while [ "$(jobs | wc -l)" -gt 0 ]; do sleep 0.02; done; wait $!; echo $?
-- out
0

## set -m gives each job a process group, and its input
group() { read -r _ _ _ _ id _ </proc/self/stat; echo $id; }
mine=$(group); set -m; group >f & wait; [ "$(cat f)" = $! ] && echo own group
[ "$(group)" = $mine ] && echo substitution stays; echo data >f; { cat & wait; } <f
case $(echo $-) in *m*) echo inherited option;; esac
-- out
own group
substitution stays
data
inherited option
-- differs dash

## fg and bg in a script
stop() { read -r pid _ </proc/self/stat; kill -STOP $pid; }; set -m
{ (stop; echo resumed; exit 3); } 2>/dev/null; kill -l $?; jobs | cut -c1-23; fg >/dev/null; echo $?
{ (stop; exit 4); } 2>/dev/null; bg; wait $!; echo $?
-- out
STOP
[1] + Stopped (SIGSTOP)
resumed
3
[1] ( stop; exit 4 )
4
-- differs dash bash

## without job control there is no fg
: & fg
-- err fg: job control is off
-- status 1

## kill
kill -l 1 15 130; kill -l | grep -c -w -e HUP -e TERM >/dev/null && echo listed; kill -0 $$; kill -s 0 -- $$; echo $?
trap 'echo got' TERM; kill $$; kill -15 $$; kill -s term $$; kill -sTERM $$
-- out
HUP
TERM
INT
listed
0
got
got
got
got
-- differs dash bash

## a background compound command lets go of the output that it has redirected
pid=$(while :; do sleep 0.1; done >/dev/null 2>&1 & echo $!); kill "$pid"; echo ended
{ trap 'echo bye' EXIT; } >file & wait; echo then; cat file
-- out
ended
then
bye

## `command` leaves no shell between $! and the program
LB_ON=local command sh -c 'echo $$ >pid' & wait; [ "$(cat pid)" = $! ] && echo same
-- out
same

## a job that has ended vanishes during a loop of built-ins
sleep 0.1 & while [ -d /proc/$! ]; do :; done; wait $!; echo $?
-- out
0
