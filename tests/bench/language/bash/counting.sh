#!/bin/bash
# Counting fields in an associative array.
declare -A count
while IFS=: read -ra fields; do
  key=${fields[6]##*/}.${fields[2]: -2}
  ((count[$key]++))
done <records
total=0
for key in "${!count[@]}"; do total=$((total + ${count[$key]})); done
echo "${#count[@]} $total"
