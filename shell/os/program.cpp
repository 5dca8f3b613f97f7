#include "shell/os/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <optional>
#include <string_view>

#include "base/fd.hpp"
#include "base/words.hpp"

namespace lb::shell {
namespace {

constexpr size_t kScriptArguments = 2;

bool looks_like_text(const char* path) {
  const Fd file(::open(path, O_RDONLY | O_CLOEXEC));
  char start[128];
  const ssize_t length = ::read(file.get(), start, sizeof start);
  const std::string_view bytes(start, length > 0 ? length : 0);
  return bytes.substr(0, bytes.find('\n')).find('\0') == std::string_view::npos;
}

}  // namespace

Program::Program(const std::string& path, std::span<const std::string> argv,
                 char* const* environment, bool posix)
    : path_(path), argv_(c_strings(argv)), environment_(environment), posix_(posix) {
  argv_.insert(argv_.begin(), kScriptArguments, nullptr);
}

// Also runs in the child of vfork, so it must not allocate.
int Program::execute() {
  ::execve(path_.c_str(), argv_.data() + kScriptArguments, environment_);
  const int error = errno;
  if (error != ENOEXEC || !looks_like_text(path_.c_str())) return error;
  argv_[0] = const_cast<char*>(posix_ ? "sh" : "lbsh");
  argv_[1] = const_cast<char*>("--");
  argv_[2] = const_cast<char*>(path_.c_str());
  ::execve("/proc/self/exe", argv_.data(), environment_);
  return error;
}

pid_t Program::spawn(const Child& child, int& error) {
  // A handler that ran in the child would note its signal for the parent.
  std::optional<SignalBlock> block;
  if (child.caught_signals != 0) block.emplace(~child.shared_signals);
  volatile int failure = 0;
  const pid_t pid = ::vfork();
  if (pid == 0) {
    for (SignalSet rest = child.caught_signals; rest != 0; rest &= rest - 1) {
      const int signal = std::countr_zero(rest) + 1;
      std::signal(signal, SIG_DFL);
      if ((child.shared_signals & only(signal)) && is_pending(signal)) ::kill(::getpid(), signal);
    }
    if (block) block->lift();
    const auto copy = [](int from, int to) { return from == to || ::dup2(from, to) == to; };
    const bool errors_first = child.errors == STDOUT_FILENO;
    const bool ready =
        copy(child.input, STDIN_FILENO) && (!errors_first || copy(child.errors, STDERR_FILENO)) &&
        copy(child.output, STDOUT_FILENO) && (errors_first || copy(child.errors, STDERR_FILENO));
    failure = ready ? execute() : errno;
    ::_exit(status_for(failure));
  }
  error = pid < 0 ? errno : failure;
  return pid;
}

int Program::status_for(int error) { return error == ENOENT || error == ENOTDIR ? 127 : 126; }

}  // namespace lb::shell
