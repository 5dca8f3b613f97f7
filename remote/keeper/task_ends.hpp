#pragma once

#include "remote/relay/sink.hpp"
#include "remote/terminal/far_terminal.hpp"

namespace lb::remote {

// A description for the task, and the numbers under which it gets it.
struct Furnishing {
  Fd fd;
  std::vector<int> numbers;
};

// The task's ends of the pipes that UPIP describes.
struct DirectEnds {
  Fd in;
  Fd out;
};

// The keeper's side of a task's descriptors.
class TaskEnds {
 public:
  // `files` holds the reopened files, by description; the others are relayed. Throws.
  TaskEnds(Relay& relay, const wire::Launch& launch, std::map<size_t, Fd> files, DirectEnds direct);

  FarTerminal* terminal() const { return terminal_; }
  // To be closed here as soon as the task has them.
  std::vector<Furnishing> take_furnishings() { return std::move(furnishings_); }
  // Returns when to look again, or a negative time.
  wire::Milliseconds look();
  // Tells the origin how far the task got in each file, and closes them.
  void hand_back_files();

 private:
  Fd furnish(size_t index, const wire::Description& description);
  Fd relayed(size_t index, wire::Description::Kind kind);
  Fd duplex(size_t index);

  Relay& relay_;
  const wire::Launch& launch_;
  std::map<size_t, Fd> files_;
  DirectEnds direct_;
  FarTerminal* terminal_ = nullptr;
  std::vector<MeteredSink*> inputs_;
  std::vector<Furnishing> furnishings_;
};

// These throw std::system_error.
Pipe new_pipe();
std::pair<Fd, Fd> new_socket_pair();

}  // namespace lb::remote
