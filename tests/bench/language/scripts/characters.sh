#!/bin/sh
# Going through a string one character at a time, and building another.
i=0 vowels=0
while [ "$i" -lt $((1500 * SCALE)) ]; do
  rest="The quick brown fox jumps over the lazy dog, number $i" reversed=
  while [ -n "$rest" ]; do
    tail=${rest#?}
    character=${rest%"$tail"}
    case $character in [aeiouAEIOU]) vowels=$((vowels + 1)) ;; esac
    reversed=$character$reversed rest=$tail
  done
  i=$((i + 1))
done
echo "$vowels $reversed"
