#include "shell/exec/redirections.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <climits>

#include "shell/exec/trap_actions.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/places.hpp"
#include "shell/os/network.hpp"

namespace lb::shell {
namespace {

using Kind = parser::Redirection::Kind;

constexpr mode_t kNewFileMode = 0666;

// After a signal, for the other end of a named pipe.
bool goes_on_waiting(Shell& shell) {
  constexpr SignalSet kWouldEndChild = only(SIGHUP) | only(SIGINT) | only(SIGQUIT) | only(SIGTERM);
  heed_signals(shell);
  if (shell.redirects_for_child || shell.out.in_place)
    return first_pending_signal(~kWouldEndChild | shell.signals_in_hand) == 0;
  const bool is_given_up = shell.is_prompting() && is_pending(SIGINT);
  if (const Outcome trapped = run_pending_traps(shell, shell.status); trapped.jumps())
    throw Error{"", trapped.status, trapped};
  return !is_given_up;
}

Fd open_file(Shell& shell, const std::string& path, int flags) {
  while (true) {
    Fd file = !shell.options.posix && is_network_path(path)
                  ? connect_to(path)
                  : Fd(::open(path.c_str(), flags | O_CLOEXEC, kNewFileMode));
    if (file || errno != EINTR) return file;
    if (!goes_on_waiting(shell)) break;
  }
  errno = EINTR;
  return {};
}

Fd open_without_clobbering(Shell& shell, const std::string& path) {
  Fd file = open_file(shell, path, O_WRONLY | O_CREAT | O_EXCL);
  if (file || errno != EEXIST) return file;
  file = open_file(shell, path, O_WRONLY);
  struct stat info;
  if (file && ::fstat(file.get(), &info) == 0 && !S_ISREG(info.st_mode)) return file;
  file.reset();
  errno = EEXIST;
  return file;
}

// A pipe if the text surely fits in one, and otherwise a file in memory. Neither needs a process
// to feed it, or a writable folder.
Fd open_here_document(std::string_view text) {
  if (text.size() <= PIPE_BUF) {
    auto pipe = make_pipe();
    return pipe && write_all(pipe->write.get(), text) ? std::move(pipe->read) : Fd();
  }
  Fd file(::memfd_create("here-document", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), text)) return {};
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

bool is_copy(Kind kind) { return kind == Kind::CopyInput || kind == Kind::CopyOutput; }

// Returns what to blame, with errno set, or nothing on success.
using Blame = std::optional<std::string>;

Blame save(Shell& shell, int fd) {
  return shell.descriptors.save(fd) ? Blame() : "cannot save descriptor " + std::to_string(fd);
}

Blame open_onto(Shell& shell, Kind kind, const std::string& target, int fd) {
  Fd file = open_target(shell, kind, target);
  if (!file) return kind >= Kind::HereString ? "here-document" : target;
  return move_descriptor(std::move(file), fd) ? Blame() : std::to_string(fd);
}

Blame copy_onto(Shell& shell, Kind kind, const std::string& target, int fd) {
  if (target == "-") {
    ::close(fd);
    return {};
  }
  const bool extended = !shell.options.posix;
  const bool moves = extended && target.ends_with('-');
  const auto source = parse_count(std::string_view(target).substr(0, target.size() - moves));
  if (extended && source == fd) return {};
  if (extended && !source && kind == Kind::CopyOutput && fd == STDOUT_FILENO) {  // >&file is &>file
    if (Blame blame = save(shell, STDERR_FILENO)) return blame;
    if (Blame blame = open_onto(shell, Kind::Write, target, fd)) return blame;
    return copy_onto(shell, kind, "1", STDERR_FILENO);
  }
  if (source) shell.descriptors.note_change(*source);
  errno = EBADF;
  if (!source || !Descriptors::is_open_for_scripts(*source) || ::dup2(*source, fd) != fd)
    return target;
  if (!moves) return {};
  if (Blame blame = save(shell, *source)) return blame;
  ::close(*source);
  return {};
}

// {name}>file takes a free descriptor, which stays open; {name}>&- closes it.
int descriptor_for(Shell& shell, Symbol& variable, bool closes) {
  if (closes) return parse_count(value_at(shell, place_of(shell, variable)).text()).value_or(-1);
  int fd = Descriptors::kFirstPrivate;
  while (::fcntl(fd, F_GETFD) >= 0) ++fd;
  set_variable(shell, variable, fd);
  return fd;
}

// A background job might change a file, and /dev/stdin may be a pipe that others read.
bool opens_private_input(const Shell& shell, const parser::Redirection& redirection,
                         const std::string& target) {
  if (redirection.kind != Kind::Read) return redirection.kind >= Kind::HereString;
  const auto& parts = redirection.target->parts;
  if (parts.size() == 1 && parts[0].kind == parser::WordPart::Kind::Process) return true;
  return shell.jobs.unfinished() == 0 && !target.starts_with("/dev/") &&
         !target.starts_with("/proc/");
}

Blame redirect(Shell& shell, const parser::Redirection& redirection, const std::string& target) {
  const bool copies = is_copy(redirection.kind);
  int fd = redirection.fd;
  if (redirection.fd_variable) {
    fd = descriptor_for(shell, symbol_of(redirection.fd_variable), copies && target == "-");
    errno = EBADF;
    if (fd < 0 || ::fcntl(fd, F_GETFD) == FD_CLOEXEC) return redirection.fd_variable->text;
    shell.descriptors.note_change(fd);
  } else if (Blame blame = save(shell, fd)) {
    return blame;
  }
  if (copies) return copy_onto(shell, redirection.kind, target, fd);
  Blame blame = open_onto(shell, redirection.kind, target, fd);
  if (!blame && opens_private_input(shell, redirection, target)) shell.input.own(fd);
  return blame;
}

}  // namespace

Fd open_target(Shell& shell, Kind kind, const std::string& target) {
  switch (kind) {
    case Kind::Read: return open_file(shell, target, O_RDONLY);
    case Kind::Append: return open_file(shell, target, O_WRONLY | O_CREAT | O_APPEND);
    case Kind::HereDocument: return open_here_document(target);
    case Kind::HereString: return open_here_document(target + '\n');
    default: break;
  }
  if (target != "/dev/null") shell.input.forget_ahead();
  if (kind == Kind::ReadWrite) return open_file(shell, target, O_RDWR | O_CREAT);
  if (kind == Kind::Write && shell.options.noclobber) return open_without_clobbering(shell, target);
  return open_file(shell, target, O_WRONLY | O_CREAT | O_TRUNC);
}

bool Redirections::apply(std::span<const parser::Redirection> redirections) {
  for (const parser::Redirection& redirection : redirections) {
    const auto target = shell_.string_pool.lease();
    expand_text(shell_, redirection.target->parts, *target);
    if (const auto culprit = redirect(shell_, redirection, *target)) {
      shell_.report(system_error(*culprit).message);
      return false;
    }
  }
  return true;
}

std::vector<int> opened_by(std::span<const parser::Redirection> redirections) {
  std::vector<int> opened;
  for (const parser::Redirection& redirection : redirections) {
    if (redirection.fd_variable) continue;
    std::erase(opened, redirection.fd);
    if (!is_copy(redirection.kind) && redirection.kind < Kind::HereString) {
      opened.push_back(redirection.fd);
    }
  }
  return opened;
}

}  // namespace lb::shell
