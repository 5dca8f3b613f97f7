## reserved words are ordinary words outside command position
echo if then fi { } ! do done
for do in do in; do echo $do; done
case in in in) echo in;; esac
case esac in (esac) echo esac;; esac
-- out
if then fi { } ! do done
do
in
in
esac

## the forms of for
set -- a b
for x do echo $x; done
for x; do echo $x; done
for x
do echo $x; done
for x
in c

do echo $x; done
false; for x in; do echo never; done; echo $?
-- out
a
b
a
b
a
b
c
0

## a reserved word follows a compound command without a separator
if (true) then { echo a; } fi
while { false; } do :; done
{ { echo b; } }
-- out
a
b

## case
for x in a b c d; do
  case $x in
    (a | b) echo "$x: first" ;;
    c)
    ;;
    *) echo "$x: last"
  esac
done
false; case x in esac; echo $?
false; case x in x) echo $?;; esac
false; case x in x) ;; esac; echo $?
-- out
a: first
b: first
d: last
0
1
0

## case falls through with ;&
case b in a) echo a ;& b) echo b ;& c) ;& d) echo d ;; e) echo e ;; esac
case z in z) false ;& esac; echo $?
-- out
b
d
1
-- differs dash

## patterns of case are expanded only until one matches
case b in $(echo a; echo 1 >&2) | $(echo b; echo 2 >&2) | $(echo 3 >&2)) ;; $(echo 4 >&2)) ;; esac 2>&1
-- out
1
2

## and-or lists go left to right
true || echo a && echo b
false && echo c ||

echo d
! true | false; echo $?
-- out
b
d
0

## any compound command is a function body, with its redirections
a() (echo a); b() if true; then echo b; fi
c()

for x in c; do echo $x; done >file
a; b; c; cat file
-- out
a
b
c

## a case and a comment inside a substitution
echo $(case x in x) echo a;; esac) $(echo b # )
) $( (echo c) ) $()
-- out
a b c

## two parentheses that are not arithmetic
echo $((echo a); (echo b)) $((echo c) | cat)
-- out
a b c
-- differs dash

## commands before a syntax error run, and the message names the place
echo first
if true; then
  echo never
done
-- out
first
-- err ../script: line 4: syntax error: expected 'fi', but found 'done'
-- status 2

## an open quote is reported where it starts
:
echo "open
more
-- err line 2: syntax error: expected a closing '"'
-- status 2

## what is no command
for text in ';' 'a;;' '{ }' '( )' 'a |' 'a &&' 'a & ;' 'if a; fi' 'f() b' 'a <' 'for 1 in a; do b; done' \
  'case a in a b) ;; esac' '${a' '$(a' '`a' '$((1' "'" 'a )' 'a ( b' 'then' '{ a; } b'; do
  "$SH" -nc "$text" 2>/dev/null && echo "accepted: $text"
done; :
-- differs bash dash

## another shell's expansion is an error only when reached
false && echo ${(j:,:)x} ${x:} ${=x} ${.sh.version}
echo parsed
: ${x!y}
echo never
-- out
parsed
-- err line 3: ${x!y}: bad substitution
-- status 1
-- differs bash dash

## a script on standard input leaves the rest to its commands
read -r line
for the built-in
echo "$line"
dd bs=1 count=7 2>/dev/null
for dd
echo end
-- stdin
-- out
for the built-in
for dd
end
-- differs dash

## a script in a file on standard input does too
printf '%s\n' 'head -n 1' 'for head' 'read x' 'for read' 'echo $x' >script
"$SH" <script
-- out
for head
for read
-- differs dash

## LINENO
echo $LINENO
f() {
  echo $LINENO $((LINENO + 1))
}
f
: 'two
lines'; cat <<END
text
END
echo $LINENO
-- out
1
3 4
text
10
-- differs dash
