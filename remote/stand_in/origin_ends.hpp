#pragma once

#include "remote/relay/relay.hpp"
#include "remote/relay/sink.hpp"
#include "remote/relay/source.hpp"
#include "remote/stand_in/stand_in.hpp"
#include "remote/terminal/near_terminal.hpp"

namespace lb::remote {

// The stand-in's side of a task's descriptors. It takes them over, and closes every other one, as
// exec would: a pipe that is held open needlessly keeps its reader waiting.
class OriginEnds {
 public:
  OriginEnds(Relay& relay, const RemoteTask& task, int signal_fd);

  NearTerminal* terminal() const { return terminal_; }
  // The command's standard error, or -1.
  int messages() const { return messages_.get(); }
  // Closes it once the task has, unless a failed write may yet need reporting.
  void release_messages();

  void seek(int description, int64_t offset);
  bool has_backlog() const;
  bool overran() const;
  // "write error: CAUSE" or the like, the first time that it is asked after a failure.
  std::optional<std::string> take_failure();

 private:
  void adopt(size_t index, const wire::Description& description, wire::Description::Kind kind);
  void adopt_terminal();
  void add_sink(int id, Fd fd, Sharing sharing, bool is_standard_error);

  Relay& relay_;
  const RemoteTask& task_;
  Fd messages_;
  std::map<int, Fd> held_;  // by description
  std::vector<Sink*> sinks_;
  std::vector<MeteredSource*> inputs_;
  Sink* error_sink_ = nullptr;
  NearTerminal* terminal_ = nullptr;
  bool failure_taken_ = false;
};

}  // namespace lb::remote
