#!/bin/sh
# Collatz sequences: arithmetic and numeric tests.
longest=0 start=1
while [ "$start" -le $((3000 * SCALE)) ]; do
  n=$start steps=0
  while [ "$n" -ne 1 ]; do
    if [ $((n % 2)) -eq 0 ]; then n=$((n / 2)); else n=$((3 * n + 1)); fi
    steps=$((steps + 1))
  done
  [ "$steps" -gt "$longest" ] && longest=$steps
  start=$((start + 1))
done
echo "$longest"
