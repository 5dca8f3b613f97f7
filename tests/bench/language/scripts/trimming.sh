#!/bin/sh
# Taking paths apart with ${x#…}, ${x%…} and case.
sources=0 archives=0 others=0 length=0 i=0
while [ "$i" -lt $((20000 * SCALE)) ]; do
  for path in "/usr/src/project-$i/lib/parser.c" "/var/backups/home.$i.tar.gz" "docs/notes $i/README"; do
    name=${path##*/} folder=${path%/*}
    stem=${name%%.*} extension=${name#*.}
    case $name in
      *.c | *.h) sources=$((sources + 1)) ;;
      *.tar.* | *.[tT][gx]z) archives=$((archives + 1)) ;;
      *) others=$((others + 1)) ;;
    esac
    length=$((length + ${#folder} + ${#stem} + ${#extension}))
  done
  i=$((i + 1))
done
echo "$sources $archives $others $length"
