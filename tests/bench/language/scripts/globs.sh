#!/bin/sh
# Pathname expansion, and a loop over what it finds.
round=0 sources=0
while [ "$round" -lt 60 ]; do
  set -- tree/*/*.c
  for file in tree/*/file[0-4]*.?; do
    case $file in *.c) sources=$((sources + 1)) ;; esac
  done
  round=$((round + 1))
done
echo "$# $sources"
