#!/bin/sh
# A read loop over a file of records.
total=0 shells=0
while IFS=: read -r name _ uid _ _ home shell; do
  total=$((total + uid))
  [ "$shell" = /bin/sh ] && [ "$home" = "/home/$name" ] && shells=$((shells + 1))
done <records
echo "$total $shells"
