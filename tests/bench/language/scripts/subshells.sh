#!/bin/sh
# Subshells, background jobs and here-documents.
i=0
while [ "$i" -lt $((300 * SCALE)) ]; do
  (cd / && umask 077)
  : &
  read -r first second <<TEXT
word $i
TEXT
  i=$((i + 1))
done
wait
echo "$first $second"
