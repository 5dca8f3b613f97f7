#!/bin/bash
# A UTF-8 text one character at a time, and lines split by `read`.
text=$(printf 'größe,%d,€;' {1..200})
accents=0
for ((round = 0; round < 5 * SCALE; round++)); do
  for ((i = 0; i < ${#text}; i++)); do [[ ${text:i:1} == [öß€] ]] && ((++accents)); done
  for record in ${text//;/ }; do IFS=, read -r name number _ <<<"$record"; done
done
echo "$accents $name $number"
