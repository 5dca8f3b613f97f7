## an alias takes effect on the next line
alias say='echo said'; command -v say >/dev/null && echo defined
say it; x=1 say it; >/dev/null say it; 'say' 2>/dev/null || echo quoted
-- out
defined
said it
said it
quoted

## a trailing blank has the next word checked
alias e='echo ' a='A ' b=B echo='echo -'
e a b b
-- out
- A B b

## an alias is not expanded within itself
alias one='two 1' two='one 2'
one() { echo "$@"; } 2>/dev/null
-- err
-- status 2

## mutual aliases end
f() { echo "$@"; }
alias f='g 1' g='f 2'
f 3
-- out
2 1 3

## aliases may be reserved words and operators
alias begin='{' end='}' when=if not='!' pipe='echo piped |' loop='for i in 1 2; do'
begin echo group; end
when not false; then echo negated; fi
pipe cat
loop echo $i; done
-- out
group
negated
piped
1
2

## a reserved word is not an alias
alias if='echo wrong'
if true; then echo right; fi
-- out
right

## aliases inside substitutions and functions
alias say='echo said'
echo $(say a) `say b`
f() { echo "$(say c)"; }
unalias say
f
-- out
said a said b
said c

## an empty alias, and one of several lines
alias nothing= two='echo one
echo two'
nothing
nothing echo after
true && nothing
echo joined
two words
echo $LINENO
-- out
after
joined
one
two words
8
-- differs dash

## an alias with a here-document
alias doc='cat <<END'
doc
text
END
-- out
text

## listing and removing
alias b="it's" a=1
saved=$(alias b); unalias -a; alias; eval "alias $saved"; alias b >/dev/null && echo back
alias a 2>/dev/null || echo gone
unalias a 2>/dev/null || echo gone
-- out
back
gone
gone
