/* Does by hand what lbrun does: asks where a command should run, sends it there, and asks again
 * after a refusal. */
#include <errno.h>
#include <lb.h>
#include <string.h>
#include <sys/wait.h>

static pid_t place(lb_query* query, char** command) {
  int task = lb_query_task(query, command, LB_ANY);
  while (task >= 0 && lb_ask_lbsm(query) == 0) {
    const char* machine = lb_query_machine(query, task);
    pid_t child = lb_send(machine, command, NULL);
    if (child > 0 || errno != ECONNREFUSED || strcmp(machine, "local") == 0) return child;
    fprintf(stderr, "place: %s\n", lb_error());
    lb_query_refused(query, task, machine);
  }
  return -1;
}

int main(int argc, char** argv) {
  lb_query* query = lb_query_new();
  pid_t child = place(query, argv + (argc > 0));
  if (child < 0) fprintf(stderr, "place: %s\n", lb_error());
  lb_query_free(query);
  int status = lb_wait(child);
  return status >= 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
