#!/bin/sh
# An array made of variables, through eval.
size=$((2000 * SCALE)) sum=0 round=0 item=
while [ "$round" -lt 25 ]; do
  i=0
  while [ "$i" -lt "$size" ]; do
    eval "item_$i=\$((i * round))"
    eval "item=\${item_$((i / 2)):-0}"
    sum=$((sum + item))
    i=$((i + 1))
  done
  round=$((round + 1))
done
echo "$sum"
