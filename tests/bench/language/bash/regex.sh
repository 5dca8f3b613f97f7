#!/bin/bash
# =~ and its groups.
form='^([a-z]+)([0-9]+):x:([0-9]+)'
sum=0
while read -r line; do
  [[ $line =~ $form ]] && ((sum += BASH_REMATCH[3] - BASH_REMATCH[2]))
done < <(head -n $((10000 * SCALE)) records)
echo "$sum"
