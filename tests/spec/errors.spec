## these errors end a script
for text in ': ${u?}' 'r=2' 'r=2 true' 'r=2 :' 'r=2 /bin/true' 'for r in a; do :; done' 'export r=2' 'readonly r=2' 'unset r' \
  ': $((r = 2))' '. ./missing' 'eval "if"' 'set -Z' 'shift 9' 'export 1a' ': <missing' 'exec <missing' 'break x' \
  'case ${u?} in esac' 'cat <${u?}' 'f() { : ${u?}; }; f || :'; do
  "$SH" -c "readonly r=1; $text
    echo 'survived: $text'" 2>/dev/null && echo "status 0: $text"
done; :
-- differs bash dash

## these do not
for text in 'cd missing' 'no-such-command' 'cat <missing' '{ :; } <missing' 'command . ./missing' 'command eval "if"' \
  'command export r=2' 'command shift 9' 'command exec <missing' 'command set -Z' 'read r <"$0"' 'getopts a r -a' \
  '(: ${u?})' ': | : ${u?}' 'x=$(: ${u?})' 'trap : NO_SUCH' '[ a -eq b ]' 'kill -s NO_SUCH $$'; do
  "$SH" -c "readonly r=1; $text
    [ \$? != 0 ] && exit 42" ../script 2>/dev/null
  [ $? = 42 ] || echo "$text"
done
-- differs bash

## none ends an interactive shell
printf '%s\n' 'readonly r=1' 'r=2' ': ${u?}' 'if then' '. ./missing' 'set -Z' ': <missing' 'exec no-such-command' \
  ': $((1 / 0)); echo never' 'echo alive' | "$SH" -i +m 2>/dev/null
-- out
alive
-- differs dash bash

## set -e ignores what is tested
set -e
if false; then :; elif false; then :; fi; while false; do :; done; until true; do :; done
false && :; false || :; ! true; false | true; { false && :; }; if :; then false && :; fi
f() { false; echo in function; }; f || :; if (false; echo in subshell); then :; fi; ! eval 'false; echo in eval'
echo $(false) end; false & wait
-- out
in function
in subshell
in eval
end

## set -e ends the script at any other failure
for text in false '(false)' 'true | false' 'true && false' 'false || false' 'v=$(false)' '{ false; }' 'f() { false && :; }; f' \
  '(false && :)' 'if :; then false; fi' 'for i in 1; do false; done' 'case a in a) false;; esac' '{ :; } <missing' \
  'eval false' no-such-command 'f() { return 1; }; f'; do
  "$SH" -ec "$text; echo 'survived: $text'" 2>/dev/null && echo "status 0: $text"
done; :

## set -e runs the EXIT trap with the status
set -e; trap 'echo $?' EXIT; (exit 3); echo never
-- out
3
-- status 3

## set -n reads on, but runs nothing
echo before; while :; do set -n; done; echo never
echo never
-- out
before
-- differs dash bash

## set -x
exec 2>&1; v='a b'; PS4='<$v> '; set -x; w=$v; x=1 echo "$v" '' 2>/dev/null; set +x
-- out
<a b> w='a b'
<a b> x=1 echo 'a b' ''
a b 
<a b> set +x
-- differs dash bash

## a command in PS4 takes no status from a pipeline
PS4='$(sleep 0.05)'; { set -x -o pipefail; /bin/false | /bin/true | /bin/true; echo $?; set +x; } 2>/dev/null
-- out
1
-- differs dash

## set -v
exec 2>&1; set -v
echo  one # comment
-- out
echo  one # comment
one
