#include "remote/liblb/boundary.hpp"

#include <cstring>

#include "remote/liblb/lb.h"
#include "remote/wire/message.hpp"

namespace lb::library {
namespace {

// An array has no destructor to run when the thread ends, perhaps after dlclose().
thread_local char last_error[512];

int note(int code, std::string_view text) {
  last_error[text.copy(last_error, sizeof last_error - 1)] = '\0';
  return code;
}

}  // namespace

void fail_with_errno(const std::string& what) {
  const int code = errno;
  throw Failure{code, what + ": " + ::strerrordesc_np(code)};
}

void require(bool argument_is_sound, const char* text) {
  if (!argument_is_sound) throw Failure{EINVAL, text};
}

std::vector<std::string> words_of(char* const argv[]) {
  require(argv != nullptr && argv[0] != nullptr, "argv names no command");
  std::vector<std::string> words;
  while (*argv != nullptr) words.emplace_back(*argv++);
  return words;
}

int note_failure() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return note(failure.code, failure.text);
  } catch (const wire::Error& error) {
    return note(EPROTO, error.what());
  } catch (const std::exception& error) {
    return note(ENOMEM, error.what());
  }
}

}  // namespace lb::library

const char* lb_error() { return lb::library::last_error; }

const char* lb_version() { return LBSH_VERSION; }
