#include "remote/lbrun/spool.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>

#include <cstdlib>
#include <system_error>

#include "base/descriptors.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "remote/relay/stream.hpp"

namespace lb::remote {
namespace {

constexpr size_t kBlock = 65536;         // what a new pipe holds
constexpr size_t kWidestPipe = 1 << 20;  // that an ordinary user may have

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// Its number stays clear of the standard ones, any of which may be closed.
Fd nameless_file() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = path_from(folder != nullptr && *folder != 0 ? folder : "/tmp", "lbrun.XXXXXX");
  const Fd file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file) fail("cannot make a file in " + parent_path(path));
  ::unlink(path.c_str());
  return duplicate_high(file.get());
}

Pipe new_pipe() {
  const auto pipe = make_pipe();
  if (!pipe) fail("cannot make a pipe");
  return {duplicate_high(pipe->read.get()), duplicate_high(pipe->write.get())};
}

std::string filled_by(size_t size, auto fill) {
  std::string block(size, '\0');
  block.resize(std::max<ssize_t>(fill(block.data(), size), 0));
  return block;
}

// A failure must not pass for the end.
std::string block_at(const Fd& file, off_t offset) {
  return filled_by(kBlock, [&](char* room, size_t size) {
    const ssize_t got = ::pread(file.get(), room, size, offset);
    if (got < 0) fail("cannot read what it has kept");
    return got;
  });
}

std::string read_some(int fd, size_t most) {
  return filled_by(most, [&](char* room, size_t size) { return ::read(fd, room, size); });
}

// Returns the offset of its end.
off_t copy_to_output(const Fd& file, off_t offset) {
  for (std::string block; !(block = block_at(file, offset)).empty(); offset += std::ssize(block)) {
    if (!write_all(STDOUT_FILENO, block)) fail("cannot write its output");
  }
  return offset;
}

}  // namespace

RepeatedInput::RepeatedInput() : start_(::lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  struct stat status {};
  if (::fstat(STDIN_FILENO, &status) == 0) type_ = status.st_mode;
  if (S_ISFIFO(type_) || S_ISSOCK(type_)) kept_ = nameless_file();
  if (S_ISFIFO(type_)) copy_ = new_pipe();
}

void RepeatedInput::rewind() {
  if (S_ISREG(type_)) ::lseek(STDIN_FILENO, start_, SEEK_SET);
  if (!kept_) return;
  pipe_ = new_pipe();
  ::fcntl(pipe_.write.get(), F_SETOWN, ::getpid());
  ::fcntl(pipe_.write.get(), F_SETFL, O_NONBLOCK | O_ASYNC);
  taken_ = 0;
  offered_ = 0;
  widened_ = false;
}

void RepeatedInput::divert() {
  if (kept_) ::dup2(pipe_.read.get(), STDIN_FILENO);
  pipe_ = {};
}

pollfd RepeatedInput::interest() const {
  return {pipe_.write && offered_ == 0 ? STDIN_FILENO : -1, POLLIN, 0};
}

void RepeatedInput::feed() {
  if (!pipe_.write) return;
  settle();
  if (copy_.write && taken_ >= kBulkBegins && !std::exchange(widened_, true)) {
    for (const int pipe : {STDIN_FILENO, copy_.write.get(), pipe_.write.get()})
      widen_pipe(pipe, kWidestPipe);
  }
  const bool repeats = taken_ < kept_size_;
  if (offered_ > 0 || (!repeats && events_now(STDIN_FILENO, POLLIN) == 0)) return;
  const std::string block = repeats ? block_at(kept_, taken_) : peek();
  if (block.empty()) return pipe_.write.reset();
  offered_ = std::max<ssize_t>(::write(pipe_.write.get(), block.data(), block.size()), 0);
}

void RepeatedInput::settle() {
  if (offered_ == 0) return;
  const size_t count = offered_ - unread_bytes(pipe_.read.get());
  offered_ -= count;
  taken_ += static_cast<off_t>(count);
  if (taken_ > kept_size_) keep(count);
}

std::string RepeatedInput::peek() {
  if (S_ISSOCK(type_)) {
    return filled_by(kBlock, [](char* room, size_t size) {
      return ::recv(STDIN_FILENO, room, size, MSG_PEEK | MSG_DONTWAIT);
    });
  }
  const ssize_t copied = ::tee(STDIN_FILENO, copy_.write.get(), kWidestPipe, SPLICE_F_NONBLOCK);
  return copied > 0 ? read_some(copy_.read.get(), copied) : "";
}

// Never waits: another reader may have taken the bytes meanwhile.
void RepeatedInput::keep(size_t count) {
  const std::string block =
      events_now(STDIN_FILENO, POLLIN) != 0 ? read_some(STDIN_FILENO, count) : "";
  if (!write_all(kept_.get(), block)) fail("cannot keep its input");
  taken_ = kept_size_ += std::ssize(block);
}

HeldOutput::HeldOutput() {
  struct stat output {};
  struct stat errors {};
  holds_output_ = ::fstat(STDOUT_FILENO, &output) == 0 && !S_ISCHR(output.st_mode);
  holds_errors_ =
      holds_output_ && ::fstat(STDERR_FILENO, &errors) == 0 && same_file(output, errors);
}

// A new file, since something of the last run may still hold the old one. The lock lasts for as
// long as any process has this descriptor.
void HeldOutput::rewind() {
  if (!holds_output_) return;
  file_ = nameless_file();
  ::flock(file_.get(), LOCK_EX);
}

void HeldOutput::divert() const {
  if (holds_output_) ::dup2(file_.get(), STDOUT_FILENO);
  if (holds_errors_) ::dup2(file_.get(), STDERR_FILENO);
}

void HeldOutput::release() {
  if (!holds_output_) return;
  const Fd reader(::open(descriptor_path(file_.get()).c_str(), O_RDONLY | O_CLOEXEC));
  if (!reader) fail("cannot read what it has kept");
  file_.reset();
  const bool has_writers = ::flock(reader.get(), LOCK_EX | LOCK_NB) != 0;
  const off_t copied = copy_to_output(reader, 0);
  if (!has_writers || ::fork() != 0) return;
  close_all_but({reader.get(), STDOUT_FILENO, STDERR_FILENO});
  ::flock(reader.get(), LOCK_EX);
  copy_to_output(reader, copied);
  ::_exit(0);
}

}  // namespace lb::remote
