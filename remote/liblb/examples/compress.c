/* Compresses files side by side, wherever the pool has room.
 *   cc compress.c $(pkg-config --cflags --libs liblb) && ./a.out FILE... */
#include <lb.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  pid_t* children = calloc(argc, sizeof *children);
  int failed = 0;
  if (children == NULL) return 1;
  for (int i = 1; i < argc; ++i) {
    char* command[] = {"xz", "--keep", "--", argv[i], NULL};
    children[i] = lb_spawn(command, NULL);
    if (children[i] < 0) fprintf(stderr, "%s: %s\n", argv[i], lb_error());
  }
  for (int i = 1; i < argc; ++i) failed |= lb_wait(children[i]) != 0;
  free(children);
  return failed || lb_system("sha256sum -- *.xz") != 0;
}
