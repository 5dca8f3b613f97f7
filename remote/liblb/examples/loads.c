/* Prints each machine's load. */
#include <lb.h>

int main(void) {
  enum { kMost = 256 };
  static struct lb_load loads[kMost];
  int count = lb_ask_lim(NULL, loads, kMost);
  if (count < 0) fprintf(stderr, "loads: %s\n", lb_error());
  for (int i = 0; i < count && i < kMost; ++i)
    printf("%s: %.2f of %g CPUs are busy\n", loads[i].machine, loads[i].busy, loads[i].ncpus);
  return count < 0;
}
