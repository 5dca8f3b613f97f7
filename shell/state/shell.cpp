#include "shell/state/shell.hpp"

#include <sys/auxv.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::shell {
namespace {

// Leaves room for the work that follows the last check. The kernel puts the program's name at the
// top of the stack, above the arguments and the environment.
parser::StackGuard measure_stack() {
  constexpr rlim_t kLargest = rlim_t{1} << 30;
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  return {::getauxval(AT_EXECFN) - std::min(limit.rlim_cur, kLargest) / 8 * 7};
}

}  // namespace

Shell::Shell(std::span<const Builtin> builtins) : symbols(builtins), pid(::getpid()) {
  parsing.stack = measure_stack();
  descriptors.on_change = [this](int fd) { input.before_change(fd); };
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
  if (!message.empty()) out.write_error(printable(location().append(": ").append(message)) + '\n');
}

}  // namespace lb::shell
