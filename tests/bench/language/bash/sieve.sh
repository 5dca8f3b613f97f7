#!/bin/bash
# Primes by a sieve: an indexed array, and (( )).
limit=$((100000 * SCALE)) primes=() composite=()
for ((n = 2; n <= limit; n++)); do
  ((composite[n])) && continue
  primes+=("$n")
  for ((m = n * n; m <= limit; m += n)); do composite[m]=1; done
done
echo "${#primes[@]} ${primes[-1]} ${primes[*]:5:3}"
