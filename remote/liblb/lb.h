/* liblb: load-balanced commands for C programs. See liblb(3).
 *
 * Every call is thread-safe, and none prints. Only those for checkpoints exit, or change how a
 * signal is handled. A call that fails returns -1 or NULL, sets errno, and leaves a sentence for
 * lb_error(). */
#ifndef LB_H
#define LB_H

#include <stdio.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last failed call failed. */
const char* lb_error(void);
const char* lb_version(void);

/* ---- Whole command lines, as system(3), popen(3) and pclose(3), but run by lbsh. */

int lb_system(const char* command);
FILE* lb_popen(const char* command, const char* mode);
int lb_pclose(FILE* stream);

/* ---- Single commands, without a shell. argv ends with NULL, and argv[0] is looked up in PATH. */

/* A member that is 0 or NULL, or NULL for the whole, means "as the caller". */
struct lb_options {
  const char* on;           /* as LB_ON: a machine's name, "any", "auto" or "local" */
  const char* directory;    /* where it runs */
  char* const* environment; /* NAME=value, ending with NULL */
  int in, out, err;         /* the descriptors that become its standard ones */
  int retries;              /* as lbrun --retry */
  int movable;              /* if not 0, as lbrun --movable */
};

/* Starts a command, and returns a child's process id. Signal the child and wait for it as if it
 * were the command, wherever that runs. */
pid_t lb_spawn(char* const argv[], const struct lb_options* options);
/* The wait status, as from waitpid(2). */
int lb_wait(pid_t child);
/* Spawns and waits. */
int lb_run(char* const argv[], const struct lb_options* options);

/* ---- Checkpoints, for a program that lbrun --movable may move to another machine. Started in any
 * other way, it finds no state and is never asked to move. */

/* Call it once, early; it takes over SIGURG. Returns the size of the state that was saved before
 * the move, or 0. *state is then from malloc(3), or NULL. */
ssize_t lb_resume(void** state);
/* Whether the program has been asked to move. It makes no system call. */
int lb_checkpoint_due(void);
/* Returns 0 at once, unless it has. Then this flushes stdio, saves the state and ends the process,
 * which is started again elsewhere. After a failure the program may go on, and is not asked again.
 */
int lb_checkpoint(const void* state, size_t size);

/* ---- The send manager, which says where tasks should run. One thread at a time may use a query.
 */

typedef struct lb_query lb_query;

#define LB_ANY 1   /* the task is eligible, and should leave this machine */
#define LB_LATER 2 /* it is not to be placed now, and only informs the choice (NOPL) */

lb_query* lb_query_new(void);
void lb_query_free(lb_query* query);
/* Returns the task's number; they count from 0. */
int lb_query_task(lb_query* query, char* const argv[], int flags);
/* The task is on that machine already, and is not to be placed. */
int lb_query_placed(lb_query* query, int task, const char* machine);
int lb_query_communicates(lb_query* query, int one, int other);
int lb_query_depends(lb_query* query, int first, int then);
/* The machine did not take the task, so the next answer is to name another. */
int lb_query_refused(lb_query* query, int task, const char* machine);

int lb_ask_lbsm(lb_query* query);
/* From the last answer, and valid until the next. The machine is "local" for this one. */
const char* lb_query_machine(const lb_query* query, int task);
const char* lb_query_reason(const lb_query* query, int task);

/* ---- A receive manager. As lb_spawn, but returns only when that machine has started the task. If
 * it does not, errno is ECONNREFUSED and lb_error() gives its reason. */

pid_t lb_send(const char* machine, char* const argv[], const struct lb_options* options);

/* ---- The load information manager. */

struct lb_load {
  char machine[72];
  double la1;     /* the load average of one minute */
  double nusers;  /* logged in */
  double freemem; /* KiB */
  double ncpus;   /* usable ones, which may be a fraction */
  double busy;    /* how many of them are in use */
};

/* About one machine, "local" for this one, or NULL for all. Fills in at most `capacity` loads, and
 * returns how many there are. */
int lb_ask_lim(const char* machine, struct lb_load* loads, int capacity);

/* ---- The task information manager. */

struct lb_cost {
  double cpu_seconds;
  double wall_seconds;
  double memory_kb;
};

#define LB_UNKNOWN 0     /* it has not seen the program */
#define LB_APPROXIMATE 1 /* it has, but with other flags */
#define LB_EXACT 2

/* Returns one of the three. */
int lb_ask_tim(char* const argv[], struct lb_cost* cost);

#ifdef __cplusplus
}
#endif

#endif
