#!/bin/sh
# Built-ins with redirections: logging, looking for programs, and reading here-documents.
exec 3>/dev/null
i=0
while [ "$i" -lt $((10000 * SCALE)) ]; do
  echo "step $i" >&3
  printf '%s\n' "$i" >>log
  command -v sort >/dev/null 2>&1
  read -r first second <<TEXT
word $i
TEXT
  i=$((i + 1))
done
echo "$first $second $(wc -l <log)"
rm log
