/* Tries liblb's calls as a C program would: calls CASE. It says nothing unless a check fails. */
#define _GNU_SOURCE
#include <errno.h>
#include <lb.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define ARGV(...) ((char*[]){__VA_ARGS__, NULL})

static void fail(int line, const char* condition) {
  fprintf(stderr, "line %d: %s; errno %d; %s\n", line, condition, errno, lb_error());
  exit(1);
}

static int prints(const char* command, const char* expected) {
  char text[256] = "";
  FILE* stream = lb_popen(command, "r");
  CHECK(stream != NULL && fread(text, 1, sizeof text - 1, stream) < sizeof text);
  return lb_pclose(stream) == 0 && strcmp(text, expected) == 0;
}

static void like_system(void) {
  const char* commands[] = {"",
                            "exit 7",
                            "kill -TERM $$",
                            "kill -INT $PPID",
                            "kill -QUIT $PPID; exit 3",
                            "/ 2>/dev/null",
                            "[ $0 = sh ]"};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; ++i)
    CHECK(lb_system(commands[i]) == system(commands[i]));
  CHECK(lb_system(NULL) != 0);
}

static void streams(void) {
  FILE* first = lb_popen("LB_ON=n2 sort >sorted", "w");
  FILE* second = lb_popen("cat; exit 5", "we");
  fputs("b\na\n", first);
  CHECK(lb_pclose(first) == 0 && lb_pclose(second) == 5 << 8);
  CHECK(prints("LB_ON=n3 printenv LB_MACHINE; cat sorted", "n3\na\nb\n"));
  CHECK(lb_popen("true", "rw") == NULL && errno == EINVAL);
  CHECK(lb_pclose(fopen("sorted", "r")) == -1 && errno == ECHILD);
  close(0);
  close(1);
  CHECK(prints("echo closed", "closed\n"));
}

static void spawning(void) {
  int ends[2];
  char text[16] = "";
  CHECK(pipe(ends) == 0);
  struct lb_options options = {"n2", "/", ARGV("PATH=/bin", "WORD=a b"), .out = ends[1]};
  CHECK(lb_run(ARGV("sh", "-c", "echo $LB_MACHINE $PWD $WORD; exit 4"), &options) == 4 << 8);
  CHECK(read(ends[0], text, sizeof text - 1) > 0 && strcmp(text, "n2 / a b\n") == 0);
  pid_t child = lb_send("n3", ARGV("sleep", "1000"), NULL);
  CHECK(child > 0 && kill(child, SIGUSR1) == 0 && lb_wait(child) == SIGUSR1);
  CHECK(lb_send("nowhere", ARGV("true"), NULL) == -1 && errno == ECONNREFUSED);
  CHECK(strstr(lb_error(), "cannot run on nowhere") != NULL);
  CHECK(lb_send("local", ARGV("no-such-program"), NULL) == -1 && errno == ECONNREFUSED);
  CHECK(lb_spawn(ARGV(NULL), NULL) == -1 && errno == EINVAL);
  CHECK(lb_spawn(ARGV("true"), &(struct lb_options){.in = 999}) == -1 && errno == EBADF);
  CHECK(lb_run(ARGV("true"), &(struct lb_options){.directory = "no"}) == -1 && errno == ENOENT);
  CHECK(wait(NULL) == -1 && errno == ECHILD);
}

static volatile sig_atomic_t caught;

static void note(int signal) {
  caught |= 1 << signal;
  while (signal == SIGCHLD && waitpid(-1, NULL, WNOHANG) > 0) continue;
}

static void signals(void) {
  struct sigaction action = {.sa_handler = note};
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR2);
  CHECK(sigaction(SIGINT, &action, NULL) == 0 && sigaction(SIGCHLD, &action, NULL) == 0);
  CHECK(sigprocmask(SIG_SETMASK, &mask, NULL) == 0);
  CHECK(lb_system("kill -INT $PPID; LB_ON=n2 sh -c 'exit 9'") == 9 << 8);
  CHECK(lb_run(ARGV("grep", "-q", "SigBlk.*0800$", "/proc/self/status"), NULL) == 0);
  CHECK(lb_system("kill -QUIT $PPID; kill -INT $$") == SIGINT);
  CHECK(caught == 1 << SIGCHLD);
  CHECK(sigprocmask(SIG_SETMASK, NULL, &mask) == 0 && sigismember(&mask, SIGUSR2));
  CHECK(!sigismember(&mask, SIGCHLD) && !sigismember(&mask, SIGQUIT));
  CHECK(signal(SIGINT, SIG_DFL) == note && signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

static void* one_of_many(void* number) {
  char command[64], expected[16];
  snprintf(expected, sizeof expected, "%ld\n", (long)number);
  snprintf(command, sizeof command, "LB_ON=any /bin/echo %ld", (long)number);
  CHECK(*lb_error() == '\0');
  for (int round = 0; round < 5; ++round) {
    CHECK(prints(command, expected) && lb_system("exit 2") == 2 << 8);
    CHECK(lb_wait(lb_send("n2", ARGV("true"), NULL)) == 0 && lb_ask_lim("local", NULL, 0) == 1);
  }
  CHECK(lb_wait(-1) == -1);
  return NULL;
}

static void threads(void) {
  pthread_t all[8];
  for (long i = 0; i < 8; ++i) CHECK(pthread_create(&all[i], NULL, one_of_many, (void*)i) == 0);
  for (long i = 0; i < 8; ++i) pthread_join(all[i], NULL);
}

static void questions(void) {
  lb_query* query = lb_query_new();
  CHECK(lb_ask_lbsm(query) == -1 && errno == EINVAL);
  CHECK(lb_query_task(query, ARGV("cat"), LB_ANY) == 0);
  CHECK(lb_query_task(query, ARGV("hostname"), 0) == 1);
  CHECK(lb_query_task(query, ARGV("sort"), LB_LATER) == 2);
  CHECK(lb_query_task(query, ARGV("no-such-program"), 0) == -1 && errno == ENOENT);
  CHECK(lb_query_communicates(query, 0, 1) == 0 && lb_query_depends(query, 1, 2) == 0);
  CHECK(lb_query_depends(query, 1, 3) == -1 && lb_query_refused(query, 0, "N2") == 0);
  CHECK(lb_ask_lbsm(query) == 0 && strcmp(lb_query_machine(query, 0), "n3") == 0);
  CHECK(strcmp(lb_query_machine(query, 1), "local") == 0 && *lb_query_reason(query, 1) != '\0');
  CHECK(lb_query_machine(query, 2) == NULL && errno == ENODATA);
  lb_query_free(query);

  struct lb_load loads[2] = {[1].machine = "untouched"};
  CHECK(lb_ask_lim(NULL, loads, 1) == 3 && strcmp(loads[1].machine, "untouched") == 0);
  CHECK(lb_ask_lim("N3", loads, 2) == 1 && strcmp(loads[0].machine, "n3") == 0);
  CHECK(loads[0].ncpus == 1 && loads[0].freemem > 0);
  CHECK(lb_ask_lim("nowhere", loads, 2) == -1 && errno == EHOSTUNREACH);

  struct lb_cost cost;
  CHECK(lb_ask_tim(ARGV("b2sum", "/bin/sh"), &cost) == LB_UNKNOWN);
  CHECK(lb_system("LB_ON=any b2sum /bin/sh >/dev/null") == 0);
  while (lb_ask_tim(ARGV("b2sum", "/bin/sh"), &cost) == LB_UNKNOWN) usleep(10000);
  CHECK(cost.wall_seconds > 0 && cost.memory_kb > 0);
}

static void without_pool(void) {
  CHECK(prints("echo b | sort", "b\n") && lb_run(ARGV("false"), NULL) == 1 << 8);
  CHECK(lb_ask_lim(NULL, NULL, 0) == -1 && errno == ENOTCONN);
  CHECK(lb_send("n2", ARGV("true"), NULL) == -1 && strstr(lb_error(), "no pool") != NULL);
}

int main(int argc, char** argv) {
#define CASE(name) \
  if (argc == 2 && strcmp(argv[1], #name) == 0) return name(), 0
  CASE(like_system);
  CASE(streams);
  CASE(spawning);
  CASE(signals);
  CASE(threads);
  CASE(questions);
  CASE(without_pool);
  return 2;
}
