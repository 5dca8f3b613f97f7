#include "shell/exec/sources.hpp"

#include <fcntl.h>

#include "shell/exec/trap_actions.hpp"

namespace lb::shell {

FileSource::FileSource(Shell& shell, const std::string& path)
    : shell_(shell), path_(path), file_(shell.descriptors) {
  Fd opened;
  while (!(opened = Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC))) && errno == EINTR)
    heed_signals(shell);
  if (!opened || !file_.copy_from(opened.get())) throw system_error(path);
}

bool FileSource::fill() {
  constexpr size_t kBlockSize = 8192;
  block_.resize(kBlockSize);
  ssize_t got = 0;
  while ((got = ::read(file_.get(), block_.data(), block_.size())) < 0 && errno == EINTR)
    heed_signals(shell_);
  if (got < 0) throw system_error(path_);
  block_.resize(got);
  used_ = 0;
  return got > 0;
}

std::string_view FileSource::first_line() {
  fill();
  return std::string_view(block_).substr(0, block_.find('\n'));
}

bool FileSource::read_line(std::string& text, bool /*continues_command*/) {
  const size_t start = text.size();
  while (used_ < block_.size() || fill()) {
    const size_t newline = block_.find('\n', used_);
    const size_t end = newline == std::string::npos ? block_.size() : newline + 1;
    text.append(block_, used_, end - used_);
    used_ = end;
    if (newline != std::string::npos) break;
  }
  return text.size() > start;
}

// POSIX has the shell turn blocking reads back on, for the sake of the commands that it runs.
StandardInputSource::StandardInputSource(Shell& shell) : shell_(shell) {
  const int flags = ::fcntl(STDIN_FILENO, F_GETFL);
  if (flags > 0 && (flags & O_NONBLOCK)) ::fcntl(STDIN_FILENO, F_SETFL, flags & ~O_NONBLOCK);
}

bool StandardInputSource::read_line(std::string& text, bool /*continues_command*/) {
  const size_t start = text.size();
  LineReader::Result result;
  while ((result = shell_.input.read('\n', text)) == LineReader::Result::Interrupted)
    heed_signals(shell_);
  if (result == LineReader::Result::Failed) throw system_error("cannot read commands");
  if (result == LineReader::Result::Line) text += '\n';
  return text.size() > start;
}

bool EchoingSource::read_line(std::string& text, bool continues_command) {
  const size_t start = text.size();
  const bool more = source_.read_line(text, continues_command);
  if (shell_.options.verbose) shell_.out.write(STDERR_FILENO, std::string_view(text).substr(start));
  return more;
}

}  // namespace lb::shell
