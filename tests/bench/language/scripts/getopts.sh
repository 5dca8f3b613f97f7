#!/bin/sh
# Reading options in a function.
parse() {
  OPTIND=1
  while getopts vqo:n:x option; do
    case $option in
      v) verbose=$((verbose + 1)) ;;
      q | x) flags=$option ;;
      o) output=$OPTARG ;;
      n) count=$((count + OPTARG)) ;;
      *) exit 2 ;;
    esac
  done
  shift $((OPTIND - 1))
  operands=$#
}
i=0 verbose=0 count=0
while [ "$i" -lt $((20000 * SCALE)) ]; do
  parse -vv -q -o "out$i" -n3 -x -- one two
  i=$((i + 1))
done
echo "$verbose $flags $output $count $operands"
