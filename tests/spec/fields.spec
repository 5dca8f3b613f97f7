## splitting at white space and at other separators
show() { printf '%s:' $#; printf '<%s>' "$@"; echo; }
v='  a	b
c  '; show $v; show x${v}y; show ""$v""
IFS=:; v=':a::b:'; show $v; show $v""; show a:b
IFS=' :'; v=' a : b  ::c :'; show $v; v=' :a'; show $v
a='a ' b=':b'; show $a$b
IFS=; v='a b'; show $v $nothing
IFS=1; show $((212)) "$((212))"
-- out
3:<a><b><c>
5:<x><a><b><c><y>
5:<><a><b><c><>
4:<><a><><b>
5:<><a><><b><>
1:<a:b>
4:<a><b><><c>
2:<><a>
2:<a><b>
1:<a b>
3:<2><2><212>
-- differs dash

## a backslash in IFS, and in what is split
IFS='\'; v='a\b\\c'; printf '<%s>' $v; echo
IFS=' '; v='a\ b'; printf '<%s>' $v; echo
-- out
<a><b><><c>
<a\><b>

## a separator of several bytes
IFS=é; v=aébèc; set -- $v; echo $# "$2" "$*"
-- out
2 bèc aébèc
-- differs dash

## assignments and declarations are not split
v='a  b *'; w=$v; export x=$v; readonly y=$v; command export z=$v
f() { local l=$v; echo "$w|$x|$y|$z|$l"; }; f
-- out
a  b *|a  b *|a  b *|a  b *|a  b *

## pathnames
mkdir d e; : >a.c >b.c >B.h >.hidden >'x y' >d/f >d/.g; ln -s d link; ln -s nowhere broken
echo *; echo *.c ?.[ch] [!a].*; echo */; echo */f; echo .h* d/.g*; echo ./d//*; echo none* *none d/*/x; echo brok*
-- out
B.h a.c b.c broken d e link x y
a.c b.c B.h a.c b.c B.h b.c
d/ e/ link/
d/f link/f
.hidden d/.g
./d//f
none* *none d/*/x
broken

## quoted characters and set -f stop pathname expansion
: >ab >'a*' >'[x]'; star='*'
echo a"*" a\* "a$star" a$star '[x]'* a[ [ ]; set -f; echo a*
-- out
a* a* a* a* ab [x] a[ [ ]
a*

## a backslash from an expansion quotes in a pattern
: >'a*b' >axb; p='a\*?'; echo $p
p='\*'; case '*' in $p) echo star;; esac; case x in $p) echo wrong;; esac
case '\*' in "$p") echo literal;; esac
p='a\xb'; echo $p | tr '\\' /
-- out
a*b
star
literal
a/xb

## bracket expressions
t() { case $1 in $2) printf y;; *) printf n;; esac; }
t ']' '[]]'; t a '[!]]'; t - '[a-]'; t - '[-a]'; t b '[a-c]'; t d '[a-c]'; t 5 '[[:digit:]x]'
t '[' '['; t '[a' '[a'; t '!' '[a!]'; t ' ' '[[:space:]]'; t a '[z-a]'; echo
case b in [a"-"c]) echo wrong;; esac; case '!' in ["!"a]) echo quoted;; esac
case ']' in [a\]]) echo escaped;; esac
-- out
yyyyynyyyyyn
quoted
escaped

## collating symbols and equivalence classes
case a in [[.a.]]) echo symbol;; esac; case b in [[=b=]]) echo class;; esac
case 1 in [[.0.]-[.2.]]) echo range;; esac
-- out
symbol
class
range
-- differs dash

## a slash or a leading period is never matched by a wildcard
mkdir d; : >d/f >.x; echo d?f d[/]f ?x [.]x
-- out
d?f d[/]f ?x [.]x
