// What a client asks of an LBRM, and the answer.
#pragma once

#include "planner/requests.hpp"
#include "remote/wire/query.hpp"

namespace lb::wire {

// What the origin sees at a path, for the receiver to compare with what it sees.
struct FileClaim {
  enum class Need {
    kSame,    // the very same file
    kCopy,    // that, or this machine's own copy with the same contents
    kAbsent,  // nothing
    kExists,  // any file of that name
  };

  Need need = Need::kSame;
  std::string path;
  uint64_t device = 0;
  uint64_t inode = 0;
  bool with_mounts = false;  // a folder in which every mount must have a claim of its own
  std::string digest;        // for kCopy, if the origin has it at hand
  int needed_rights = 0;     // of R_OK, W_OK and X_OK
  int rights = 0;            // those of them that the user has on the origin

  bool operator==(const FileClaim&) const = default;
};

struct TaskRequest {
  size_t number = 0;
  std::string program;  // a bare name if the origin has no such program
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  bool pinned = false;
  std::vector<FileClaim> claims;
  std::string system;  // release, architecture and locales; empty if they need not match

  bool operator==(const TaskRequest&) const = default;
};

struct Request {
  std::string job;
  std::string kernel;  // the origin's boot id: device numbers mean something only within one boot
  std::optional<FileClaim> directory;
  std::vector<TaskRequest> tasks;
  std::vector<planner::PipePlan> pipes;
  bool hold = false;  // ACPT only reserves; each task waits for a launch of its own

  bool operator==(const Request&) const = default;
};

struct Verdict {
  size_t task = 0;
  std::optional<Refusal> refusal;
  std::string reason;

  bool operator==(const Verdict&) const = default;
};

// The readers throw Error.
void write_request(Message& message, const Request& request);
Request read_request(const Message& message);
void write_verdicts(Message& message, std::span<const Verdict> verdicts);
std::vector<Verdict> read_verdicts(const Message& message);

// A request is accepted whole or not at all: after one refusal, the others are refused too.
// Tells whether it is accepted.
bool settle(std::span<Verdict> verdicts);
std::vector<Verdict> refuse_all(const Request& request, Refusal kind, const std::string& reason);
// The name under which a request's later tasks bring their own connections.
std::string join_name(const std::string& job, size_t task);

}  // namespace lb::wire
