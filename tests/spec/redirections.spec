## files
echo one >f; echo two >>f; cat <f; echo x 1<>f; cat f; >f; wc -c <f
-- out
one
two
x
e
two
0

## order, copies and closing
both() { echo out; echo err >&2; }
both 2>&1 >/dev/null; both >f 2>&1; cat f; both 3>&1 1>&2 2>&3 2>/dev/null >&3 3>&-
echo lost 2>/dev/null >&- || echo closed
echo a 2>&1>f; cat f; echo 1 2>f 3; echo "4">f; cat f
-- out
err
out
err
out
closed
a
1 3
4
-- differs dash

## a target is neither split nor a pattern
: >ab; v='a* c'; echo x >$v; echo y >a?; cat 'a* c' 'a?'; wc -c <ab
-- out
x
y
0

## noclobber
set -C; echo a >f; (echo b >f) 2>/dev/null || echo refused; echo c >/dev/null; echo d >>f; cat f; echo e >|f; cat f
-- out
refused
a
d
e

## exec keeps its redirections, also under command, but not those of what runs it
exec 3>f; echo a >&3; command exec 4>&3 3>&-; echo b >&4
eval 'exec 5>&4' 6>g; echo c >&5; (echo d >&6) 2>/dev/null || echo six is closed
{ exec 7>&4; } 7>&-; (echo e >&7) 2>/dev/null || echo seven is closed; cat f
-- out
six is closed
seven is closed
a
b
c

## descriptors above 9 do not meet the shell's own
(: >&10) 2>/dev/null || echo not open
exec 10>a 11>b; { exec 12>c 13>d 14>e; echo x >&12; } >/dev/null
echo y >&10; echo z >&13; cat c a d
-- out
not open
x
y
z
-- differs dash bash

## a child inherits none of the shell's own descriptors
echo line | { read -r _; { . /dev/stdin; } 2>/dev/null <<'END'; }
for fd in 3 4 10 11 12 13 14 15; do env test -e /dev/fd/$fd && echo $fd; done; :
END

## pipes work with the standard descriptors closed
exec 3>&1
(exec <&- >&-; echo a | cat | cat >&3; v=$(/bin/echo b); echo $v >&3)
-- out
a
b

## a failed redirection fails its command, and ends the script only for a special built-in
cat <missing; echo ${?#[12]}.; { echo never; } <missing; f() { echo never; }; f <missing; <missing; x=1 <missing
command : <missing; echo "alive ${x-unset}"
: <missing
echo never
-- out
.
alive unset
-- err line 3: missing: No such file or directory
-- status 1
-- differs bash

## without a command, a redirection changes no variable
>${x=file}; echo "${x-unset}" *
-- out
unset file
-- differs dash bash

## a closed descriptor may be copied onto itself
: 3>&3; echo fine
-- out
fine
-- as lbsh

## here-documents
v=value
cat <<END; cat <<'END'; cat <<-E\ND
$v \$v \\ \" "q" 'q' `echo b` $((1 + 1)) a\
b
END
$v \$v \
END
		tabs $v
	END
cat <<END | tr a-z A-Z &&
piped
END
cat <<""
until an empty line

cat <<$v
not expanded
$v
-- out
value $v \ \" "q" 'q' b 2 ab
$v \$v \
tabs $v
PIPED
until an empty line
not expanded

## a here-document is expanded at each use, also in substitutions
f() { cat; } <<END
$1 $n
END
for n in 1 2; do echo "$(cat <<END
inner ) $n
END
)"; done; n=3; f >file; tr -d ' ' <file
-- out
inner ) 1
inner ) 2
3

## a continued line does not end a here-document
cat <<END
a\
END
END
-- out
aEND

## a failed write is an error
echo a >/dev/full || echo failed; printf b >/dev/full || echo failed
-- out
failed
failed
-- err cannot write: No space left on device

## a subshell alone holds what it is redirected to
mkfifo p q; { cat p; echo done >q; } &
(echo a; exec >&-; read x <q; echo "$x" >result) >p; cat result
(echo b) 2>/dev/null >missing/file || echo failed
-- out
a
done
failed
