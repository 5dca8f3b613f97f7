-- as lbsh

## indexed arrays
a=(zero 'one two' [5]=five six); a+=(seven); a[2]=x a[1 + 2]+=y
printf '<%s>' "${a[@]}"; echo " ${#a[@]} ${#a[1]} ${!a[*]} $a ${a[-1]} ${a[4]-gap}"
unset 'a[5]' 'a[-1]'; printf '<%s>' ${a[@]} "${a[*]:1:2}" "${a[@]: -1}"; echo
a=("${a[@]}" last); declare -p a; a=first; a+=ly; echo "${a[@]:0:2}"
-- out
<zero><one two><x><y><five><six><seven> 7 7 0 1 2 3 5 6 7 zero seven gap
<zero><one><two><x><y><six><one two x><six>
declare -a a=([0]="zero" [1]="one two" [2]="x" [3]="y" [4]="six" [5]="last")
firstly one two

## a list may span lines, and is expanded like arguments
: >f1 >f2; v='a b'
a=(
  $v "$v" # comment
  f* {1,2}
)
printf '<%s>' "${a[@]}"; echo; e=(); set -u; echo "${#e[@]}" "${e[@]}" "${e[@]:-empty}" "${a[@]/f/F}" "${a[@]^}"
-- out
<a><b><a b><f1><f2><1><2>
0 empty a b a b F1 F2 1 2 A B A b F1 F2 1 2

## far and backward indexes
for ((i = 2000; i >= 0; i -= 2)); do a[i]=$i; done; a[1000000000000]=far; a+=(next)
echo ${#a[@]} "${a[@]:1997:2}" ${a[1000000000001]}; for ((i = 0; i < 2000; i++)); do unset 'a[i]'; done; echo "${!a[@]}"
-- out
1003 1998 2000 next
2000 1000000000000 1000000000001

## associative arrays
declare -A m=([one]=1 ['a b']=2); k='x]y $(z)'; m[$k]=3; m+=([four]=4); m[one]+=1
((m[four]++, m[new] += 5)); echo "${m[one]} ${m[a b]} ${m[$k]} ${m["four"]} ${m[new]} ${#m[@]}"
unset 'm[$k]' 'm[a b]'; printf '%s\n' "${!m[@]}" | sort | paste -s -d,; [[ -v m[one] && ! -v m[none] ]] && echo tested
n=010; ((m[$n] = 7)); echo ${m[010]}; declare -A one=([k]='"v"'); declare -p one
-- out
11 2 3 5 5 5
four,new,one
tested
7
declare -A one=([k]="\"v\"" )

## keys keep the order in which they came, also after many have gone
declare -A m; for i in {1..100}; do m[k$i]=$i; done; for i in {2..99}; do unset "m[k$i]"; done; m[k50]=back
echo "${!m[@]}" "${m[@]}"
-- out
k1 k100 k50 1 100 back
-- differs bash

## arithmetic on elements evaluates a subscript once
a=(10 20 30) i=0; ((a[i++] += 5, a[a[0] - 14]--)); echo "${a[@]}" $i $((a[-1] / a[0])) $((${a[1]} + a[$i]))
-- out
15 19 30 1 2 38

## local arrays, and substitutions, leave the outer ones alone
a=(1 2); f() { local -a a=("${a[@]}" 3); g; echo "${a[@]}"; }; g() { a[0]=x; }
f; echo "$(g; a+=(9); echo "${a[@]}")" "${a[@]}"
-- out
x 2 3
x 2 9 1 2

## declare and its attributes
declare -i n=2+3; n+=n*2; declare -u up=é; up+=b; typeset -l low=ABC; declare -rx fixed=1; declare bare
declare -p n up low fixed bare; f() { declare inner=1; declare -g outer=2; local outer=3; declare -g outer=4; }; f
echo ${inner-unset} $outer; declare +i n; n=1+1; echo $n; export -n fixed; printenv fixed || declare -F; declare -a 'l=(a "b c")'; echo "${l[1]}"
-- out
declare -i n="15"
declare -u up="ÉB"
declare -l low="abc"
declare -rx fixed="1"
declare -- bare
unset 4
1+1
declare -f f
b c

## references
fill() { local -n out=$1; out=(a b); out[2]=c; }; fill list; echo "${list[@]}"
declare -n r=v e='list[1]'; r=1; ((r++)); e=B; echo $v $r ${!r} "${list[*]}"; unset r; echo ${v-unset}; unset -n r; r=own; echo ${v-unset}
x=1 y=2; declare -n each; for each in x y; do each+=0; done; echo $x $y
-- out
a b c
2 2 v a B c
unset
unset
10 20

## references in a circle are an error
declare -n a=b b=a; echo $a
-- err a: the references go in a circle
-- status 1
-- differs bash

## a subscript within a string cannot run a command
a=(1); name='a[$(echo ran >&2)]'; echo ${!name}
-- err a subscript within a string cannot run a command
-- status 1
-- differs bash

## nor can one in the value of a number
a=(1); n='a[$(echo ran >&2)]'; echo $((n))
-- err cannot run a command
-- status 1
-- differs bash

## mapfile and read -a
printf '%s\n' a 'b c' '' d >f; mapfile -t lines <f; declare -p lines; readarray -s 1 -n 1 -O 1 lines <f; printf '<%s>' "${lines[@]}"; echo
mapfile -d , -t < <(printf 'x,y,'); echo "${MAPFILE[@]}"; IFS=: read -ra parts <<<'a::b\ c:'; declare -p parts
-- out
declare -a lines=([0]="a" [1]="b c" [2]="" [3]="d")
<a><b c
><><d>
x y
declare -a parts=([0]="a" [1]="" [2]="b\\ c")

## a large array takes linear time
a=({1..200000}); for ((i = 0; i < 200000; i++)); do b+=("${a[i]}"); unset 'a[i]'; done; echo ${#a[@]} ${#b[@]}
-- out
0 200000
