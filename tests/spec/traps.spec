## a trap runs between commands, and leaves $? alone
trap 'echo caught $?; false' USR1; kill -s USR1 $$; echo $?
trap 'echo two' USR1 USR2; kill -USR2 $$; trap '' USR1; kill -USR1 $$; echo alive
-- out
caught 0
0
two
alive

## EXIT
(trap 'echo a $?' EXIT; false); echo $?; (trap 'false' EXIT; exit 3); echo $?; (trap 'exit 4' EXIT; exit 3); echo $?
(trap 'true; exit' 0; exit 5); echo $?; (trap 'echo b' EXIT; /bin/true); echo "$(trap 'echo c' EXIT)"
trap 'echo once' EXIT; (:); : | :; v=$(:); : & wait
-- out
a 1
1
3
4
5
b
c
once

## the EXIT trap sees the locals of the function that exits
f() { local v=local; trap 'echo $v' EXIT; exit; }; f >/dev/null
-- out
local
-- differs bash

## exit and return in a trap use the status from before it
f() { trap 'false; return' USR1; kill -USR1 $$; echo never; }; f; echo $?
g() { false; return; }; trap 'g; echo $?; (false; exit); echo $?; false; exit' USR1; kill -USR1 $$; echo never
-- out
0
1
1
-- differs dash bash

## listing
trap 'echo "it'\''s"' INT; trap '' QUIT; trap : EXIT; saved=$(trap); trap - INT QUIT; trap 0; trap; eval "$saved"; trap
(trap : HUP; trap)
-- out
trap -- ':' EXIT
trap -- 'echo "it'\''s"' INT
trap -- '' QUIT
trap -- ':' HUP
trap -- '' QUIT
-- differs dash

## trap -p also lists defaults
trap : INT; trap -p INT TERM; saved=$(trap -p); trap : TERM; trap - INT; eval "$saved"; trap
-- out
trap -- ':' INT
trap -- - TERM
trap -- ':' INT
-- differs dash

## a first operand that is a number resets them all
trap : 1 2 15; trap 1 2; trap
-- out
trap -- ':' TERM

## a subshell loses traps and keeps ignoring
self='read -r pid _ </proc/self/stat'; trap 'echo parent' USR1; trap '' USR2
{ (eval "$self"; kill -USR1 $pid; echo never); } 2>/dev/null; kill -l $?
(eval "$self"; kill -USR2 $pid; echo ignored)
-- out
USR1
ignored
-- differs dash

## a signal that is ignored on entry stays ignored
trap '' USR1; "$SH" -c 'trap "echo never" USR1; kill -USR1 $$; trap - USR1; kill -USR1 $$; echo alive'
-- out
alive

## a background list ignores INT and QUIT, unless it traps them
self='read -r pid _ </proc/self/stat'
(eval "$self"; kill -INT $pid; kill -QUIT $pid; echo ignored; trap 'echo trapped' INT; kill -INT $pid) & wait
"$SH" -c 'kill -INT $$; echo inherited' & wait
-- out
ignored
trapped
inherited
-- differs bash dash

## a trapped signal ends wait, and the job can be waited for again
mkfifo gate; trap 'caught=yes' USR1; (read -r _ <gate; exit 7) & job=$!
(while kill -USR1 $$; do sleep 0.05; done) & sender=$!
wait $job; status=$?; trap '' USR1; kill $sender; kill -l $status; echo $caught; echo >gate; wait $job; echo $?
-- out
USR1
yes
7

## a trap waits for the foreground command
trap 'echo trap' USR1; (kill -USR1 $$; sleep 0.1; echo command); echo after
-- out
command
trap
after

## read loses nothing to a trap
mkfifo pipe; trap : USR1; { printf 'first '; sleep 0.1; kill -USR1 $$; sleep 0.1; echo second; } >pipe &
read -r line <pipe; echo $? $line
-- out
0 first second
-- as lbsh

## an action is not started within itself
n=0; trap 'n=$((n + 1)); [ $n = 3 ] || kill -USR1 $$; echo end $n' USR1; kill -USR1 $$
-- out
end 1
end 2
end 3
-- differs dash bash

## children can be waited for although CHLD was ignored
env --ignore-signal=CHLD "$SH" -c '(exit 3); echo $?; /bin/false; echo $?; trap "" CHLD; (exit 4); echo $?'
-- out
3
1
4
-- differs dash

## a trap runs while a redirection waits for a named pipe
mkfifo p
for command in 'read x <p' 'echo a >p' 'while read x; do :; done <p'; do
  "$SH" -c "trap 'echo T >&2; exit 3' TERM; (sleep 0.1; kill \$\$) & $command; echo no" 2>&1 | tail -1
done
-- out
T
T
T

## and the redirection then goes on waiting
mkfifo p; trap 'echo a >p &' USR1
(sleep 0.1; kill -USR1 $$) & read x <p; echo "$x"
-- out
a
-- differs dash

## a subshell's redirection outlasts the shell's trap
mkfifo p; trap 'echo T >trapped' HUP
(sleep 0.1; kill -HUP $$; sleep 0.1; cat p) & (echo a) >p; status=$?; wait; echo $status; cat trapped
-- out
a
0
T
