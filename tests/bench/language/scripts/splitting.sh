#!/bin/sh
# Field splitting, with a changing IFS.
# shellcheck disable=SC2086
i=0 fields=0
while [ "$i" -lt $((30000 * SCALE)) ]; do
  record="$i,alpha beta,,gamma delta epsilon,42,/usr/local/bin,zeta"
  IFS=,
  set -- $record
  IFS=' '
  fields=$((fields + $#))
  for word in $2 $4; do last=$word; done
  shift 2
  joined="$*"
  i=$((i + 1))
done
echo "$fields $last $joined"
