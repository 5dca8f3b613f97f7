#!/bin/sh
# A report with printf and echo.
i=0
while [ "$i" -lt $((60000 * SCALE)) ]; do
  printf '%6d %-12s %08x %s\n' "$i" "item$i" $((i * 7919)) "some more text"
  echo "line $i of the report"
  i=$((i + 1))
done >/dev/null
echo "$i"
