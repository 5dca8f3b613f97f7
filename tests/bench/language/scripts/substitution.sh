#!/bin/sh
# Functions that return their results through $( ).
base() { printf '%s\n' "${1##*/}"; }
larger() { if [ "$1" -gt "$2" ]; then echo "$1"; else echo "$2"; fi; }
i=0 most=0
while [ "$i" -lt $((2000 * SCALE)) ]; do
  name=$(base "/srv/data/file-$i.txt")
  most=$(larger "$most" "${#name}")
  label=$(printf '%05d-%s' "$i" "$name")
  i=$((i + 1))
done
echo "$most $label"
