// The ends of streams that write a descriptor.
#pragma once

#include <deque>

#include "remote/relay/stream.hpp"

namespace lb::remote {

enum class Sharing { kOwn, kShared };

class Sink : public Stream {
 public:
  Sink(Link& link, int id, Fd fd, Sharing sharing);

  std::optional<short> interest() const override;
  void ready(short events) override;
  void receive(const Frame& frame) override;
  void task_ended() override;
  bool needs_link() const override { return !finished() && !source_ended_; }

  // The source waits to hear what became of its bytes even after their end.
  void promise_receipt() { owes_receipt_ = true; }
  bool has_backlog() const { return !backlog_.empty(); }
  // The errno of a failed write, other than that the reader has gone.
  int error() const { return error_; }
  // The reader left while the writer had more to say than a pipe holds. On one machine the writer
  // would have met SIGPIPE; here the buffers on the way may have let it finish.
  bool overran() const { return dropped_ && received_ > kPipeCapacity; }

 protected:
  // Called for bytes that have gone into the descriptor.
  virtual void wrote(int64_t count);
  virtual void close();

 private:
  size_t write_some(std::string_view bytes);
  ssize_t write_once(std::string_view bytes);
  void drain();
  void widen_if_starved();
  void prepare_for_bulk();

  Sharing sharing_;
  mode_t type_ = 0;
  wire::ByteQueue backlog_;
  std::deque<size_t> pieces_;  // of the backlog, as they came
  int64_t received_ = 0;
  int64_t unreported_ = 0;
  int64_t window_ = kStreamWindow;
  wire::Clock::time_point last_written_;
  bool bulk_ = false;
  bool may_block_ = false;
  bool owes_receipt_ = false;
  bool source_ended_ = false;
  bool dropped_ = false;
  int error_ = 0;
};

// Feeds a task from a MeteredSource, and reports how much the task has really read.
class MeteredSink : public Sink {
 public:
  // A pipe shows what is unread at both its ends; a socket only at the task's, so that is `gauge`.
  MeteredSink(Link& link, int id, Fd fd, Fd gauge);

  // The kernel announces a read with SIGIO, but not in every case, so look now and then as well.
  bool is_waiting() const { return !finished() && offered_ > 0; }
  void measure();
  void task_ended() override { close(); }

 private:
  void wrote(int64_t count) override { offered_ += count; }
  void close() override;

  Fd gauge_;
  int64_t offered_ = 0;
};

}  // namespace lb::remote
