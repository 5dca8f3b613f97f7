## operators and precedence
echo $((1 + 2 * 3)) $(((1 + 2) * 3)) $((7 / 2)) $((-7 / 2)) $((-7 % 3)) $((1 << 4 >> 1)) $((8 - 2 - 1))
echo $((1 < 2 == 1)) $((6 & 3 | 8 ^ 1)) $((!0 + ~0)) $((- -3)) $((2 && 3)) $((0 || 0)) $((1 ? 2 : 0 ? 3 : 4))
echo $((010)) $((0x1F)) $((0XfF)) $((0)) $((1--1))
-- out
7 9 3 -3 -1 8 5
1 11 0 3 1 0 2
8 31 255 0 2

## assignment operators
x=10; echo $((x += 5)) $((x -= 3)) $((x *= 2)) $((x /= 5)) $((x %= 3)) $((x <<= 4)) $((x >>= 1)) $((x |= 3)) $((x &= 6)) $((x ^= 7))
echo $((a = b = 4)) $a $b $x
-- out
15 12 24 4 1 16 8 11 2 5
4 4 4 5

## what is not needed is not evaluated
x=0; echo $((0 && (x = 1))) $((1 || (x = 2))) $((1 ? 5 : (x = 3))) $((0 ? 1 / 0 : 6)) $x
-- out
0 1 5 6 0

## variables
empty= spaced=' 12 ' octal=010 signed=-3 plus=+4
echo $((unset_one + empty)) $((spaced)) $((octal)) $octal $((signed * plus)) $((2 - $signed)) $((2 -$signed))
-- out
0 12 8 010 -12 5 5

## a parameter is text in the expression
sum='1 + 2' op='*' name=v one=1 empty=
echo $(($sum * 3)) $((2 $op 3)) $(($name = 7)) $v $(($one$one + 0x$one)) $(($empty + 1)) $((${#sum} + $(echo 2)))
-- out
7 6 7 7 12 1 7

## 64 bits
min=$((-9223372036854775807 - 1))
echo $min $((min - 1)) $((min / -1)) $((min % -1)) $((1 << 62))
-- out
-9223372036854775808 9223372036854775807 -9223372036854775808 0 4611686018427387904
-- differs dash

## increments, powers and commas
i=5; echo $((i++)) $((++i)) $((i--)) $((--i)) $((2 ** 3 ** 2)) $((i = 1, i + 1)) $((i--1))
-- out
5 7 7 5 512 2 2
-- differs dash bash

## errors end the script
for text in '1 / 0' '1 % 0' '1 +' '1 2' 08 0x '(1' '1 ? 2' '1 = 2' 'r = 1'; do
  (readonly r; : $(($text)); echo "accepted $text") 2>/dev/null
done
: $((1 / 0)); echo never
-- err line 4: arithmetic: division by zero
-- status 1
-- differs bash
