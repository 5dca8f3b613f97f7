#include "remote/keeper/task_ends.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <system_error>

#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

using wire::Description;
using Kind = Description::Kind;

constexpr wire::Milliseconds kMeterPause{200};

[[noreturn]] void throw_errno(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Fd file_holding(std::string_view text, int64_t offset) {
  Fd file(::memfd_create("lbsh", MFD_CLOEXEC));
  if (!write_all(file.get(), text) || ::lseek(file.get(), offset, SEEK_SET) < 0) return {};
  return file;
}

}  // namespace

Pipe new_pipe() {
  auto pipe = make_pipe();
  if (!pipe) throw_errno("no pipe can be had");
  return std::move(*pipe);
}

std::pair<Fd, Fd> new_socket_pair() {
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw_errno("no socket can be had");
  return {Fd(ends[0]), Fd(ends[1])};
}

TaskEnds::TaskEnds(Relay& relay, const wire::Launch& launch, std::map<size_t, Fd> files,
                   DirectEnds direct)
    : relay_(relay), launch_(launch), files_(std::move(files)), direct_(std::move(direct)) {
  if (launch.terminal) terminal_ = &FarTerminal::attach(relay, *launch.terminal);
  for (size_t i = 0; i < launch.descriptions.size(); ++i) {
    errno = EINVAL;
    Fd fd = furnish(i, launch.descriptions[i]);
    if (!fd) throw_errno("a descriptor cannot be provided");
    furnishings_.push_back({std::move(fd), launch.descriptions[i].numbers});
  }
  direct_ = {};
}

Fd TaskEnds::furnish(size_t index, const Description& description) {
  switch (description.kind) {
    case Kind::kFile:
      return files_.contains(index) ? duplicate(files_[index].get())
                                    : relayed(index, wire::relayed_kind(description));
    case Kind::kText:
      files_[index] = file_holding(description.path, description.offset);
      return duplicate(files_[index].get());
    case Kind::kDevice:
      if (!is_universal_device(description.path)) return {};
      return Fd(::open(description.path.c_str(),
                       (description.flags & (O_ACCMODE | O_APPEND)) | O_CLOEXEC));
    case Kind::kTerminal:
      return terminal_ != nullptr ? terminal_->open_for_task(description.flags) : Fd();
    case Kind::kPipeIn: return duplicate(direct_.in.get());
    case Kind::kPipeOut: return duplicate(direct_.out.get());
    case Kind::kBroken: return new_pipe().write;
    case Kind::kDuplex: return duplex(index);
    default: return relayed(index, description.kind);
  }
}

Fd TaskEnds::relayed(size_t index, Kind kind) {
  Pipe pipe = new_pipe();
  if (kind == Kind::kOutput) {
    relay_.add<Source>(wire::output_stream(index), std::move(pipe.read));
    return std::move(pipe.write);
  }
  if (kind == Kind::kMetered) {
    inputs_.push_back(
        &relay_.add<MeteredSink>(wire::input_stream(index), std::move(pipe.write), Fd()));
  } else {
    relay_.add<Sink>(wire::input_stream(index), std::move(pipe.write), Sharing::kOwn);
  }
  return std::move(pipe.read);
}

Fd TaskEnds::duplex(size_t index) {
  auto [ours, theirs] = new_socket_pair();
  relay_.add<Source>(wire::output_stream(index), duplicate(ours.get()));
  inputs_.push_back(&relay_.add<MeteredSink>(wire::input_stream(index), std::move(ours),
                                             duplicate(theirs.get())));
  return std::move(theirs);
}

wire::Milliseconds TaskEnds::look() {
  std::ranges::for_each(inputs_, &MeteredSink::measure);
  if (terminal_ != nullptr && !terminal_->finished())
    return std::max(terminal_->look(), wire::Milliseconds(0));
  return std::ranges::any_of(inputs_, &MeteredSink::is_waiting) ? kMeterPause
                                                                : wire::Milliseconds(-1);
}

void TaskEnds::hand_back_files() {
  for (const auto& [index, file] : files_) {
    const off_t offset = ::lseek(file.get(), 0, SEEK_CUR);
    // Others may have moved on in a file that the task only inherited.
    if (offset >= 0 && offset != launch_.descriptions[index].offset)
      relay_.link().send({FrameKind::kSeek, static_cast<int>(index), offset});
  }
  files_.clear();
}

}  // namespace lb::remote
