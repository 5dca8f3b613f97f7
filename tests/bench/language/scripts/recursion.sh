#!/bin/sh
# The towers of Hanoi: function calls and positional parameters.
moves=0
hanoi() {
  if [ "$1" -eq 0 ]; then return; fi
  hanoi $(($1 - 1)) "$2" "$4" "$3"
  moves=$((moves + 1))
  hanoi $(($1 - 1)) "$4" "$3" "$2"
}
round=0
while [ "$round" -lt $((2 * SCALE)) ]; do
  hanoi 16 left right middle
  round=$((round + 1))
done
echo "$moves"
