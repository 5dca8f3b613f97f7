/* The task of test_movable.py, in C. Its output stays in stdio's buffer until it moves or ends. */
#include <lb.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* It is asked to move at every byte, and must not while stdio holds more of them. */
static int copy(void) {
  for (int byte; (byte = getchar()) != EOF; lb_checkpoint(NULL, 0)) {
    putchar(byte);
    raise(SIGURG);
  }
  return 0;
}

int main(int argc, char** argv) {
  void* saved;
  const ssize_t size = lb_resume(&saved);
  int starts = size == sizeof starts ? *(int*)saved : 0;
  if (size < 0 || (size == 0) != (saved == NULL)) return 1;
  free(saved);
  if (argc > 1 && *argv[1] == 'c') return copy();
  printf("start %d\n", ++starts);

  FILE* log = fopen("log", "a");
  fprintf(log, "%s\n", getenv("LB_MACHINE") != NULL ? getenv("LB_MACHINE") : "n1");
  fclose(log);
  while (access("go", F_OK) != 0) {
    if (lb_checkpoint(&starts, sizeof starts) != 0) return 1;
    usleep(10000);
  }
  return 3;
}
