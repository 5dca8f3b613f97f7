// What a task inherits from the process that it stands for. A lone request carries it; a task of
// a pipeline sends it when its redirections are done.
#pragma once

#include "remote/wire/request.hpp"

namespace lb::wire {

// One open file description, which several descriptors may share.
struct Description {
  enum class Kind {
    kInput,     // a pipe that only this task reads: sent ahead freely
    kMetered,   // input that others may read next: consumed only as far as the task reads
    kOutput,    // relayed to the origin
    kBroken,    // a pipe whose reader has gone already
    kDuplex,    // kMetered and kOutput at once
    kFile,      // reopened by its path if that is shared, else relayed if that is allowed
    kText,      // a small file without a name, such as a here-document: sent along whole
    kDevice,    // /dev/null or its like
    kTerminal,  // the terminal of Launch::terminal
    kPipeIn,    // the pipes of UPIP
    kPipeOut,
  };

  Kind kind = Kind::kOutput;
  std::vector<int> numbers;
  int flags = 0;  // as for open
  int64_t offset = 0;
  std::string path;  // for kText, the contents
  uint64_t device = 0;
  uint64_t inode = 0;

  bool operator==(const Description&) const = default;
};

struct Limit {
  int resource = 0;
  uint64_t soft = 0;
  uint64_t hard = 0;

  bool operator==(const Limit&) const = default;
};

struct ProcessState {
  unsigned umask = 022;
  int niceness = 0;
  uint64_t ignored_signals = 0;  // bit 0 is signal 1
  uint64_t blocked_signals = 0;
  std::vector<Limit> limits;
  bool leads_group = false;  // setsid, for one, behaves differently then

  bool operator==(const ProcessState&) const = default;
};

struct TerminalState {
  std::string modes;
  std::string size;

  bool operator==(const TerminalState&) const = default;
};

struct Launch {
  ProcessState process;
  std::vector<Description> descriptions;
  std::optional<TerminalState> terminal;
  bool must_be_exact = false;  // refuse rather than relay input from a file that is not shared

  bool operator==(const Launch&) const = default;
};

// The streams of a description are numbered after its place in the list; 0 and 1 are the
// terminal's.
constexpr int kTerminalInput = 0;
constexpr int kTerminalOutput = 1;
constexpr int input_stream(size_t description) { return static_cast<int>(2 * description + 2); }
constexpr int output_stream(size_t description) { return input_stream(description) + 1; }

// How a file that is not shared is relayed instead: kMetered or kOutput.
Description::Kind relayed_kind(const Description& file);

// What the receiver adds to ACPT when it starts a task.
struct Started {
  bool same_kernel = false;
  std::vector<size_t> relayed_files;  // indices into Launch::descriptions
};

// The readers throw Error.
void write_started(Message& message, const Started& started);
Started read_started(const Message& message);
void write_launch(Message& message, const Launch& launch);
Launch read_launch(const Message& message);

}  // namespace lb::wire
