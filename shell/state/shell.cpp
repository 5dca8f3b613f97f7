#include "shell/state/shell.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::shell {
namespace {

// Leaves room for the arguments and environment above main(), which may take a quarter of the
// stack, and for the work that follows the last check.
parser::StackGuard measure_stack() {
  constexpr rlim_t kLargest = rlim_t{1} << 30;
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  const uintptr_t usable = std::min(limit.rlim_cur, kLargest) / 8 * 5;
  return {reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - usable};
}

}  // namespace

Shell::Shell(std::span<const Builtin> builtins) : symbols(builtins), pid(::getpid()) {
  parsing.stack = measure_stack();
}

std::string Shell::location() const {
  std::string text = frame.source_name                           ? *frame.source_name
                     : options.from_string || options.from_stdin ? std::string(base_name(own_name))
                                                                 : own_name;
  if (line > 0 && (!options.interactive || frame.source_name))
    text += ": line " + std::to_string(line);
  return text;
}

void Shell::report(std::string_view message) {
  out.flush();
  write_all(STDERR_FILENO, printable(location().append(": ").append(message)) + '\n');
}

}  // namespace lb::shell
