// Has children go wrong where nobody sees it: without standard error, and with their status
// ignored.
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <vector>

static int overflow(int one) { return INT_MAX + one; }

static int use_after_free(int one) {
  std::vector<int> numbers(one);
  const volatile int* first = numbers.data();
  numbers.resize(1000);
  return *first;
}

int main(int argc, char** /*argv*/) {
  ::close(STDERR_FILENO);
  for (const auto fault : {overflow, use_after_free}) {
    if (::fork() == 0) ::_exit(fault(argc));
    ::wait(nullptr);
  }
}
