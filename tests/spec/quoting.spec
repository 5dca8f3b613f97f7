## backslash, single and double quotes
printf '<%s>' a\ b 'c "d" \e' "f 'g' \h \$ \` \" \\" '' ""x''; echo
-- out
<a b><c "d" \e><f 'g' \h $ ` " \><><x>

## a line continuation may stand anywhere but in single quotes and comments
ec\
ho a\
b "c\
d" 'e\
f' # no\
v\
=xyz; echo $\
{\
#\
v\
} $\
v\
 $\
(\
(1 +\
2)\
) &\
& i\
f true; then echo yes; fi
-- out
ab cd e\
f
3 xyz 3
yes

## dollar-single-quotes
printf %s $'a\tb\x41\101\cA\c?\e\'\"\\\n' | od -An -tx1
printf '<%s>' $'cut\0here'after "$'no'" $'\u00e9'; echo
-- out
 61 09 62 41 41 01 7f 1b 27 22 5c 0a
<cutafter><$'no'><é>
-- differs dash

## a dollar that starts nothing is itself
echo $ "$" a$ "a$" $. $/
-- out
$ $ a$ a$ $. $/

## a hash starts a comment only at the start of a word
echo a#b \#c "#d" #e
echo f;#g
-- out
a#b #c #d
f

## quotes inside a parameter expansion
unset u; v=abc
printf '<%s>' "${u-'a'}" ${u-'b c'} "${u-"d  e"}" "${u-\}}" "${v#'a'}" "${v#"a"}" ${u-f g} "${u-\h}"; echo
-- out
<'a'><b c><d  e><}><bc><bc><f><g><\h>

## backquotes
echo `echo a\`echo b\`` "`echo \"c  d\"`" `echo \\$e` `echo '\$'`
-- out
ab c  d $e $

## every byte but zero survives variables, arguments and substitution
i=1 format=
while [ $i -le 255 ]; do format=$format\\$(printf %03o $i); i=$((i + 1)); done
all=$(printf "$format")
f() { copy=$1; }; f "$all"
[ "$(printf %s "$copy" | cksum)" = "$(printf "$format" | cksum)" ] && echo same
export all; eval "$(export -p | LC_ALL=C sed -n '/^export all=/,/\xff/p' | sed '1s/^export all/again/')"
[ "$again" = "$all" ] && echo again
-- out
same
again
