#!/bin/sh
# Building an argument list, and rewriting it one argument at a time.
round=0
while [ "$round" -lt $((100 * SCALE)) ]; do
  set --
  while [ $# -lt 100 ]; do set -- "$@" "file $#"; done
  for argument; do
    shift
    set -- "$@" "${argument#file }.o"
  done
  round=$((round + 1))
done
echo "$# $1"
