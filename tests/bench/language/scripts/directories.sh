#!/bin/sh
# Subshells that only change directory, print and look up a name.
absolute() {
  [ -d "$1" ] || { echo "$1: no such folder" >&2; return 1; }
  cd "$1" && pwd
}
name=path i=0
while [ "$i" -lt $((1000 * SCALE)) ]; do
  path=$(absolute "tree/folder$((i % 20))")
  (cd "$path" && [ -e file0.c ])
  value=$(eval echo "\$$name")
  i=$((i + 1))
done
echo "${value##*/}"
