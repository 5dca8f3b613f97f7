-- as lbsh

## the EXIT trap runs when a signal ends the script
for signal in HUP INT TERM USR1; do
  "$SH" -c 'trap "echo cleaned \$v" EXIT; f() { local v=$1; kill -$1 $$; echo no; }; f $0 >/dev/null' $signal
  echo $?
done 2>/dev/null
-- out
cleaned HUP
129
cleaned INT
130
cleaned TERM
143
cleaned USR1
138
-- differs bash

## wherever the script is waiting
export LB_ON=local; mkfifo ready unopened
for waiting in 'read x <&3' 'cat <&3' 'x=$(cat <&3); echo no' 'echo no $(while :; do :; done)' 'mapfile <&3' \
  'cat <&3 & wait' ': <unopened' 'printf %999999s x >&3' '. /dev/fd/3' 'exec 2>&3; set -x; : $(printf %999999s | tr " " x)' 'select x in a; do :; done <&3'; do
  rm -f never; mkfifo never; exec 3<>never
  setsid "$SH" -c "trap '{ set +x; } 2>/dev/null; echo cleaned' EXIT; echo >ready; $waiting" 2>/dev/null &
  read _ <ready
  until grep -q '^State:.S' /proc/$!/status || [[ $waiting == *while* ]]; do :; done
  kill $!; wait $!; echo $?; kill -- -$! 2>/dev/null
done | sort | uniq -c
-- out
     11 143
     11 cleaned

## also if the signal comes just before the wait
export LB_ON=local; mkfifo ready unopened never; exec 3<>never
for waiting in ': {1..900000} <unopened' '. ./unopened {1..900000}' \
  '. /dev/fd/3 {1..900000}' ': {1..900000} $(cat <&3)'; do
  setsid "$SH" -c "trap 'echo cleaned' EXIT; echo >ready; $waiting" &
  read _ <ready; sleep 0.01
  kill $!; wait $!; echo $?; kill -- -$! 2>/dev/null
done | sort | uniq -c
-- out
      4 143
      4 cleaned

## Ctrl-C reaches a child that starts just after it
export LB_ON=local; mkfifo ready never; exec 3<>never
for waiting in ': {1..900000} $(cat <&3)' ': {1..900000} $(cat never)' 'set -- {1..900000} $( (cat never; :) )'; do
  env --default-signal setsid "$SH" -c "trap 'echo cleaned' EXIT; echo >ready; $waiting" &
  read _ <ready; sleep 0.01
  kill -INT -- -$!; wait $!; echo $?
done | sort | uniq -c
-- out
      3 130
      3 cleaned

## a trap that waits its turn disturbs nothing, and neither does one on URG
LB_ON=local
trap 'echo usr' USR1; sh -c 'kill -USR1 $PPID; sleep 0.1'; sleep 0.05
trap 'echo urgent' URG; sh -c 'kill -USR1 $PPID; sleep 0.1'; kill -URG $$
-- out
usr
usr
urgent

## two signals at once do not cut the trap short
"$SH" -c 'trap "echo one; /bin/echo two" EXIT; sh -c "kill -INT $$; kill -HUP $$"; :' 2>/dev/null; [ $? -gt 128 ]
-- out
one
two

## select goes on after a trap, unless that leaves
mkfifo in; exec 3<>in; PS3=
for action in 'echo 1 >&3' 'exit 7'; do
  "$SH" -c "trap '$action' USR1; (sleep 0.1; kill -USR1 \$\$) & select x in a; do echo \$x; break; done <&3"; echo $?
done 2>/dev/null
-- out
a
0
7
-- differs bash

## and when its reader has gone
"$SH" -c 'trap "echo bye 2>/dev/null; : >cleaned" EXIT; while echo y; do :; done; echo no >&2' | head -1; ls
-- out
y
cleaned
-- differs bash

## a child does not inherit the deferring, and an ignored signal stays so
trap : EXIT; { (kill -TERM $BASHPID; echo no); } 2>/dev/null; echo $?
trap '' HUP; "$SH" -c 'trap : EXIT; kill -HUP $$; echo alive'; { trap : EXIT; kill -INT $BASHPID; echo background; } & wait
-- out
143
alive
background
-- differs bash

## an interrupted script outlasts its child
export LB_ON=local; cat >child <<'END'
until grep -q '^SigBlk:.0*2$' /proc/$PPID/status; do :; done; kill -INT $PPID; sleep 0.1; echo child >&2
END
for command in 'sh child' 'x=$(sh child)'; do "$SH" -c "$command; echo no"; echo $?; done 2>&1
-- out
child
130
child
130
-- differs bash
