#include "shell/os/line_reader.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <string_view>

namespace lb::shell {
namespace {

constexpr size_t kSmallestBlock = 256;
constexpr size_t kLargestBlock = 16384;

// How much of the bytes belongs to the first line.
size_t line_length(std::string_view bytes, char delimiter) {
  const size_t end = bytes.find(delimiter);
  return end == std::string_view::npos ? bytes.size() : end + 1;
}

ssize_t append_read(int fd, size_t count, std::string& line) {
  char block[kLargestBlock];
  const ssize_t got = ::read(fd, block, count);
  if (got > 0) line.append(block, got);
  return got;
}

}  // namespace

void LineReader::forked() {
  peek_out_.reset();
  peek_in_.reset();
  fd_ = -1;
}

void LineReader::classify() {
  struct stat info {};
  ::fstat(fd_, &info);
  kind_ = Kind::Other;
  if (S_ISREG(info.st_mode) && ::lseek(fd_, 0, SEEK_CUR) >= 0) kind_ = Kind::File;
  if (S_ISFIFO(info.st_mode)) {
    if (const auto pipe = peek_in_ ? std::nullopt : make_pipe()) {
      if (peek_out_.copy_from(pipe->read.get())) peek_in_.copy_from(pipe->write.get());
    }
    if (peek_in_) kind_ = Kind::Pipe;
  }
  ahead_.clear();
  ahead_used_ = 0;
  block_size_ = kSmallestBlock;
}

ssize_t LineReader::read_from_file(char delimiter, std::string& line) {
  const size_t expected = line_length(std::string_view(ahead_).substr(ahead_used_), delimiter);
  ahead_used_ += expected;
  const size_t start = line.size();
  const ssize_t got = append_read(fd_, expected > 0 ? expected : block_size_, line);
  if (got <= 0) return got;
  if (expected == 0) block_size_ = std::min(block_size_ * 2, kLargestBlock);
  const size_t taken = line_length(std::string_view(line).substr(start), delimiter);
  if (taken < static_cast<size_t>(got)) {
    ahead_.assign(line, start + taken);
    ahead_used_ = 0;
    line.resize(start + taken);
    ::lseek(fd_, -static_cast<off_t>(ahead_.size()), SEEK_CUR);
  }
  return static_cast<ssize_t>(taken);
}

// tee(2) copies from a pipe without consuming. Nothing is remembered from one line to the next, as
// what another reader takes in between cannot be put back.
ssize_t LineReader::read_from_pipe(char delimiter, std::string& line) {
  const ssize_t copied = ::tee(fd_, peek_in_.get(), block_size_, 0);
  if (copied <= 0) return copied;
  char block[kLargestBlock];
  if (::read(peek_out_.get(), block, copied) != copied) return -1;
  const size_t length = line_length({block, static_cast<size_t>(copied)}, delimiter);
  block_size_ = std::clamp(length * 2, kSmallestBlock, kLargestBlock);
  return append_read(fd_, length, line);
}

LineReader::Result LineReader::read(char delimiter, std::string& line, int fd) {
  const bool changed = descriptors_.take_change(fd);
  if (std::exchange(fd_, fd) != fd || changed) classify();
  while (true) {
    const ssize_t got = kind_ == Kind::File   ? read_from_file(delimiter, line)
                        : kind_ == Kind::Pipe ? read_from_pipe(delimiter, line)
                                              : append_read(fd_, 1, line);
    if (got == 0) return Result::End;
    if (got > 0 && line.back() == delimiter) {
      line.pop_back();
      return Result::Line;
    }
    pollfd readable{fd_, POLLIN, 0};
    if (got < 0 && (errno != EAGAIN || ::poll(&readable, 1, -1) < 0)) {
      return errno == EINTR ? Result::Interrupted : Result::Failed;
    }
  }
}

}  // namespace lb::shell
