// The border between the C interface and the C++ behind it, which no exception may cross.
#pragma once

#include <pthread.h>

#include <cerrno>
#include <string>
#include <vector>

namespace lb::library {

struct Failure {
  int code;
  std::string text;
};

// With the present errno and its text.
[[noreturn]] void fail_with_errno(const std::string& what);
void require(bool argument_is_sound, const char* text);
// At least one word.
std::vector<std::string> words_of(char* const argv[]);

// Inside a handler: keeps the text for lb_error(), and returns the errno.
int note_failure() noexcept;

// Cancellation unwinds the stack like an exception, but must not be caught, so it is put off.
template <class Result>
Result guarded(Result on_failure, auto action) noexcept {
  int cancellable = 0;
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
  int code = errno;
  Result result = on_failure;
  try {
    result = action();
  } catch (...) {
    code = note_failure();
  }
  ::pthread_setcancelstate(cancellable, nullptr);
  errno = code;
  return result;
}

}  // namespace lb::library
