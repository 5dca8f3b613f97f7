#pragma once

#include <fcntl.h>

#include "base/descriptors.hpp"
#include "remote/relay/link.hpp"

namespace lb::remote {

// How much a source may send before its sink has written any of it.
constexpr int64_t kStreamWindow = int64_t{2} << 20;
// A sink that keeps running dry grants more, up to this, so that a long link stays full.
constexpr int64_t kWidestWindow = int64_t{8} << 20;
constexpr int64_t kPipeCapacity = int64_t{1} << 16;
// Large pipes are rationed for each user, so only a stream that has carried this much gets one.
constexpr int64_t kBulkBegins = int64_t{1} << 20;

// Returns the pipe's capacity, which is never lowered.
inline int64_t widen_pipe(int pipe, int64_t size) {
  const int before = ::fcntl(pipe, F_GETPIPE_SZ);
  return before >= size ? before
                        : std::max(before, ::fcntl(pipe, F_SETPIPE_SZ, static_cast<int>(size)));
}

// One end of a flow of bytes between a descriptor here and one across the link.
class Stream {
 public:
  Stream(Link& link, int id, Fd fd) : link_(link), id_(id), fd_(std::move(fd)) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  int id() const { return id_; }
  int fd() const { return fd_.get(); }
  bool finished() const { return !fd_; }

  // The poll events to wait for, or no value to leave the descriptor alone.
  virtual std::optional<short> interest() const = 0;
  virtual void ready(short events) = 0;
  virtual void receive(const Frame& frame) = 0;
  // Brings the other end up to date, before it hears that the task has ended.
  virtual void task_ended() {}
  // Whether losing the link now would lose data.
  virtual bool needs_link() const { return !finished(); }

 protected:
  void send(FrameKind kind, int64_t number = 0, std::string_view payload = {}) {
    link_.send({kind, id_, number, payload});
  }
  Link& link() const { return link_; }
  void finish() { fd_.reset(); }

 private:
  Link& link_;
  int id_;
  Fd fd_;
};

}  // namespace lb::remote
