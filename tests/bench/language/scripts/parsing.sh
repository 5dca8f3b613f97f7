#!/bin/sh
# Loading a library of functions.
round=0
while [ "$round" -lt 10 ]; do
  # shellcheck source=/dev/null
  . ./library
  round=$((round + 1))
done
function_7 --name value
