#!/bin/bash
# [[ ]] with patterns and numbers.
mapfile -t lines <records
shells=0 others=0
for line in "${lines[@]}"; do
  if [[ $line == *:/bin/*sh && $line != user1* ]]; then ((++shells)); fi
  [[ -n $line && (${#line} -gt 62 || $line == *@(77|99)*) ]] && ((++others))
done
echo "$shells $others"
