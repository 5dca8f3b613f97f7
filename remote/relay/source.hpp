// The ends of streams that read a descriptor.
#pragma once

#include "base/io.hpp"
#include "remote/relay/stream.hpp"

namespace lb::remote {

// Reads a descriptor that is its own, as far ahead as the window allows.
class Source : public Stream {
 public:
  Source(Link& link, int id, Fd fd);

  std::optional<short> interest() const override;
  void ready(short events) override;
  void receive(const Frame& frame) override;
  void task_ended() override;

  // All is sent, but the sink has not said yet what became of it.
  bool awaits_receipt() const { return finished() && !answered_; }
  // See Sink::overran().
  bool overran() const { return overran_; }

 protected:
  // Reads once and sends what came. Returns as read() does.
  virtual ssize_t carry();
  void forward(std::string_view bytes);

 private:
  size_t read_once();

  int64_t carried_ = 0;
  size_t piece_ = kPipeCapacity;
  int64_t unwritten_ = 0;
  bool answered_ = false;
  bool overran_ = false;
};

// Sends a copy of input that others may read next, and consumes only what the task has taken.
class MeteredSource : public Stream {
 public:
  MeteredSource(Link& link, int id, Fd fd);

  std::optional<short> interest() const override;
  void ready(short events) override;
  void receive(const Frame& frame) override;

  // The errno of a failed read, which the task could only see as the end of its input.
  int error() const { return error_; }

 private:
  ssize_t offer_more();
  ssize_t peek(std::span<char> room);
  void consume(int64_t count);
  void discard(int pipe, int64_t count) const;
  void widen();

  mode_t type_ = 0;
  Pipe copy_;
  Fd drain_;
  int64_t window_ = kPipeCapacity;
  int64_t offered_ = 0;
  int64_t consumed_ = 0;
  bool bulk_ = false;
  int error_ = 0;
};

}  // namespace lb::remote
