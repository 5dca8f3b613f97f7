/* Counts the primes below a number, and can be moved meanwhile: lbrun --movable ./primes 50000000
 */
#include <lb.h>
#include <stdlib.h>
#include <string.h>

struct progress {
  unsigned long next;
  unsigned long found;
};

static int is_prime(unsigned long number) {
  unsigned long divisor;
  for (divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  struct progress progress = {2, 0};
  const unsigned long limit = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
  void* saved;
  const ssize_t size = lb_resume(&saved);
  if (size < 0 || limit == 0) {
    fprintf(stderr, "primes: %s\n", size < 0 ? lb_error() : "give one positive number");
    return 2;
  }
  if (size == sizeof progress) memcpy(&progress, saved, sizeof progress);
  free(saved);

  for (; progress.next < limit; ++progress.next) {
    lb_checkpoint(&progress, sizeof progress);
    progress.found += is_prime(progress.next);
  }
  printf("%lu\n", progress.found);
  return 0;
}
