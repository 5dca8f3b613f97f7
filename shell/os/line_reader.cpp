#include "shell/os/line_reader.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/descriptors.hpp"
#include "base/io.hpp"
#include "base/paths.hpp"

namespace lb::shell {
namespace {

constexpr size_t kSmallestBlock = 256;
constexpr size_t kLargestBlock = 16384;
// Blocks double. From this size on, a file repays the look for a writer.
constexpr size_t kFirstHeldBlock = 2048;

// How much of the bytes belongs to the first line.
size_t line_length(std::string_view bytes, char delimiter, size_t most) {
  bytes = bytes.substr(0, most);
  const size_t end = bytes.find(delimiter);
  return end == std::string_view::npos ? bytes.size() : end + 1;
}

// Another process may have made the descriptor non-blocking.
template <typename Call>
ssize_t when_readable(int fd, Call call) {
  ssize_t got = 0;
  for (pollfd readable{fd, POLLIN, 0};
       (got = call()) < 0 && errno == EAGAIN && ::poll(&readable, 1, -1) >= 0;) {
  }
  return got;
}

ssize_t append_read(int fd, size_t count, std::string& line) {
  char block[kLargestBlock];
  const ssize_t got = when_readable(fd, [&] { return ::read(fd, block, count); });
  if (got > 0) line.append(block, got);
  return got;
}

// Whether a built-in could overwrite the file through one of the shell's descriptors.
bool has_writer_here(int fd) {
  struct stat file {};
  const auto all = open_descriptors();
  return !all || ::fstat(fd, &file) != 0 || std::ranges::any_of(*all, [&](int other) {
    struct stat info {};
    return ::fstat(other, &info) == 0 && same_file(info, file) &&
           (::fcntl(other, F_GETFL) & O_ACCMODE) != O_RDONLY && other != fd;
  });
}

LineReader::Result without_bytes(ssize_t got) {
  using enum LineReader::Result;
  return got == 0 ? End : errno == EINTR ? Interrupted : Failed;
}

}  // namespace

void LineReader::own(int fd) {
  share();
  owned_fd_ = fd;
}

void LineReader::share() {
  forget_ahead();
  owned_fd_ = -1;
}

void LineReader::forget_ahead() {
  if (holds_ahead_ && !ahead().empty() && ::lseek(fd_, -std::ssize(ahead()), SEEK_CUR) < 0) return;
  ahead_used_ = ahead_.size();
  block_size_ = kSmallestBlock;
}

void LineReader::before_change(int fd) {
  if (fd == owned_fd_) owned_fd_ = -1;
  if (fd != fd_) return;
  forget_ahead();
  fd_ = -1;
}

void LineReader::forked() {
  peek_out_.reset();
  peek_in_.reset();
  holds_ahead_ = false;
  fd_ = -1;
}

void LineReader::select(int fd) {
  if (fd == fd_) return;
  forget_ahead();
  fd_ = fd;
  ahead_used_ = ahead_.size();

  struct stat info {};
  ::fstat(fd_, &info);
  kind_ = Kind::Other;
  if (S_ISREG(info.st_mode) && ::lseek(fd_, 0, SEEK_CUR) >= 0) kind_ = Kind::File;
  if (!S_ISFIFO(info.st_mode)) return;
  if (const auto pipe = peek_in_ ? std::nullopt : make_pipe()) {
    if (peek_out_.copy_from(pipe->read.get())) peek_in_.copy_from(pipe->write.get());
    if (struct stat own{}; ::fstat(pipe->read.get(), &own) == 0) device_of_pipes_ = own.st_dev;
  }
  if (peek_in_) kind_ = info.st_dev == device_of_pipes_ ? Kind::Pipe : Kind::NamedPipe;
}

bool LineReader::may_hold() const { return fd_ == owned_fd_ && block_size_ > kFirstHeldBlock; }

// tee(2) copies from a pipe without consuming.
ssize_t LineReader::look_ahead() {
  ahead_.clear();
  ahead_used_ = 0;
  holds_ahead_ = kind_ == Kind::File;
  const size_t size = block_size_;
  block_size_ = std::min(size * 2, kLargestBlock);
  if (kind_ == Kind::File && size == kFirstHeldBlock && may_hold() && has_writer_here(fd_))
    owned_fd_ = -1;
  if (kind_ == Kind::File) return append_read(fd_, size, ahead_);
  const ssize_t copied = when_readable(fd_, [&] { return ::tee(fd_, peek_in_.get(), size, 0); });
  return copied <= 0 ? copied : append_read(peek_out_.get(), copied, ahead_);
}

ssize_t LineReader::take(char delimiter, size_t most, std::string& line) {
  // What is taken from a pipe cannot be put back, so with other readers it is looked at anew.
  const bool is_shared_pipe = kind_ == Kind::NamedPipe || (kind_ == Kind::Pipe && fd_ != owned_fd_);
  if (is_shared_pipe && !holds_ahead_) ahead_used_ = ahead_.size();
  if (ahead().empty()) {
    if (kind_ == Kind::Other || (most == 1 && is_shared_pipe)) return append_read(fd_, 1, line);
    if (const ssize_t got = look_ahead(); got <= 0) return got;
  }

  const std::string_view expected = ahead().substr(0, line_length(ahead(), delimiter, most));
  if (is_shared_pipe) block_size_ = std::clamp(expected.size() * 2, kSmallestBlock, kLargestBlock);
  const size_t start = line.size();
  if (holds_ahead_) {
    line += expected;
    ahead_used_ += expected.size();
  } else {
    const ssize_t got = append_read(fd_, expected.size(), line);
    if (got <= 0) return got;
    ahead_used_ += expected.size();
    if (const std::string_view bytes = std::string_view(line).substr(start); bytes != expected) {
      ahead_ = bytes;
      ahead_used_ = line_length(bytes, delimiter, most);
      holds_ahead_ = true;
      line.resize(start + ahead_used_);
    }
  }
  if (holds_ahead_ && kind_ == Kind::File && !may_hold()) {
    if (!ahead().empty()) ::lseek(fd_, -std::ssize(ahead()), SEEK_CUR);
    holds_ahead_ = false;
  }
  return static_cast<ssize_t>(line.size() - start);
}

bool LineReader::is_ready(int fd) {
  if (reads_text(fd)) return true;
  select(fd);
  return kind_ == Kind::File || (holds_ahead_ && !ahead().empty());
}

LineReader::Result LineReader::read_part(char delimiter, std::string& line, int fd, size_t most) {
  ssize_t got = 0;
  if (reads_text(fd)) {
    got = static_cast<ssize_t>(line_length(*text_, delimiter, most));
    line += text_->substr(0, got);
    text_->remove_prefix(got);
  } else {
    select(fd);
    got = take(delimiter, most, line);
  }
  if (got <= 0) return without_bytes(got);
  if (line.back() != delimiter) return Result::Part;
  line.pop_back();
  return Result::Line;
}

LineReader::Result LineReader::read(char delimiter, std::string& line, int fd) {
  Result result = Result::Part;
  while (result == Result::Part) result = read_part(delimiter, line, fd);
  return result;
}

LineReader::Result LineReader::read_rest(std::string& text, int fd) {
  if (fd == fd_) {
    if (holds_ahead_) text += ahead();
    ahead_used_ = ahead_.size();
  }
  while (true) {
    if (const ssize_t got = append_read(fd, kLargestBlock, text); got <= 0)
      return without_bytes(got);
  }
}

}  // namespace lb::shell
