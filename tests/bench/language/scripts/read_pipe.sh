#!/bin/sh
# A read loop at the end of a pipe.
tr : ' ' <records | {
  count=0
  while read -r name rest; do
    case $name$rest in *7*) count=$((count + 1)) ;; esac
  done
  echo "$count"
}
