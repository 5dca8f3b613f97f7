/* libfaketime shifts an absolute timer even if it is on the monotonic clock. Loaded before it, this
   leaves timers alone, as a real jump of the clock does. */
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

int timerfd_settime(int fd, int flags, const struct itimerspec* value, struct itimerspec* old) {
  return (int)syscall(SYS_timerfd_settime, fd, flags, value, old);
}
