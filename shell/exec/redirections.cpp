#include "shell/exec/redirections.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <climits>

#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using Kind = parser::Redirection::Kind;

constexpr mode_t kNewFileMode = 0666;

Fd open_file(const Shell& shell, const std::string& path, int flags) {
  while (true) {
    Fd file(::open(path.c_str(), flags | O_CLOEXEC, kNewFileMode));
    // Opening a named pipe blocks. Only Ctrl-C at the prompt gives up on it.
    if (file || errno != EINTR || (shell.is_prompting() && is_pending(SIGINT))) return file;
  }
}

Fd open_without_clobbering(const Shell& shell, const std::string& path) {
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

Fd open_target(const Shell& shell, Kind kind, const std::string& target) {
  switch (kind) {
    case Kind::Read: return open_file(shell, target, O_RDONLY);
    case Kind::Append: return open_file(shell, target, O_WRONLY | O_CREAT | O_APPEND);
    case Kind::ReadWrite: return open_file(shell, target, O_RDWR | O_CREAT);
    case Kind::HereDocument: return open_here_document(target);
    default:
      if (kind == Kind::Write && shell.options.noclobber)
        return open_without_clobbering(shell, target);
      return open_file(shell, target, O_WRONLY | O_CREAT | O_TRUNC);
  }
}

bool is_copy(Kind kind) { return kind == Kind::CopyInput || kind == Kind::CopyOutput; }

bool copy_descriptor(const std::string& source, int fd) {
  if (source == "-") {
    ::close(fd);
    return true;
  }
  const auto number = parse_count(source);
  errno = EBADF;
  return number && Descriptors::is_open_for_scripts(*number) && ::dup2(*number, fd) == fd;
}

// Returns what to blame, with errno set, or nothing on success.
std::optional<std::string> redirect(Shell& shell, const parser::Redirection& redirection,
                                    const std::string& target) {
  const int fd = redirection.fd;
  if (!shell.descriptors.save(fd)) return "cannot save descriptor " + std::to_string(fd);
  if (is_copy(redirection.kind)) {
    const bool onto_itself = !shell.options.posix && parse_count(target) == fd;
    if (onto_itself || copy_descriptor(target, fd)) return std::nullopt;
    return target;
  }
  Fd file = open_target(shell, redirection.kind, target);
  if (!file) return redirection.kind == Kind::HereDocument ? "here-document" : target;
  if (!move_descriptor(std::move(file), fd)) return std::to_string(fd);
  return std::nullopt;
}

}  // namespace

bool Redirections::apply(std::span<const parser::Redirection> redirections) {
  for (const parser::Redirection& redirection : redirections) {
    const auto target = shell_.string_pool.lease();
    expand_text(shell_, redirection.target->parts, *target);
    if (redirection.fd == STDIN_FILENO) {
      changes_input_ = true;
      shell_.input.input_changed();
    }
    if (const auto culprit = redirect(shell_, redirection, *target)) {
      shell_.report(system_error(*culprit).message);
      return false;
    }
  }
  return true;
}

void Redirections::undo() {
  shell_.descriptors.restore(mark_);
  if (changes_input_) shell_.input.input_changed();
}

std::vector<int> opened_by(std::span<const parser::Redirection> redirections) {
  std::vector<int> opened;
  for (const parser::Redirection& redirection : redirections) {
    std::erase(opened, redirection.fd);
    if (!is_copy(redirection.kind) && redirection.kind != Kind::HereDocument) {
      opened.push_back(redirection.fd);
    }
  }
  return opened;
}

}  // namespace lb::shell
