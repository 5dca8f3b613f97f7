#!/bin/sh
# External commands, pipelines and their substitutions.
i=0
while [ "$i" -lt $((100 * SCALE)) ]; do
  /bin/true
  name=$(basename "/srv/file-$i")
  echo "$name" | cat >/dev/null
  /bin/echo "$i" | cat | wc -c >/dev/null
  i=$((i + 1))
done
echo "$name"
