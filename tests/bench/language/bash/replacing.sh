#!/bin/bash
# ${x//a/b}, slices and case conversion.
length=0 result=
for ((i = 0; i < 20000 * SCALE; i++)); do
  title="The quick brown fox, number $i, jumps over the lazy dog"
  slug=${title// /-}
  slug=${slug//[,.]/}
  slug=${slug,,}
  result+=${slug:4:2}
  printf -v label '%s/%05d' "${slug/fox/cat}" "$i"
  ((length += ${#label}))
done
echo "$length ${#result}"
