#pragma once

#include <map>

#include "daemons/accounts/books.hpp"
#include "daemons/common/event_loop.hpp"

namespace lb::daemons {

// The foreign tasks that have been accepted, from then until they are in the accounting file. A
// keeper notes the end before it reports it, so the count is never behind what an origin knows.
class TaskRegister {
 public:
  // Takes over the tasks that an earlier lbrm left.
  TaskRegister(EventLoop& loop, const remote::MachineDir& dir);
  TaskRegister(const TaskRegister&) = delete;
  TaskRegister& operator=(const TaskRegister&) = delete;
  ~TaskRegister() { settle(); }

  // The keeper's token. Throws std::system_error.
  Fd enter(TaskRecord record);
  // REMOTELOAD's ntasks.
  size_t count();
  bool has_as_many_as(const std::string& user, size_t limit);
  std::vector<TaskRecord> running() const;
  // Why the accounting file could not be written last time, or "".
  std::string problem() const;
  void on_child_end(pid_t pid, bool succeeded);

 private:
  struct Known {
    std::string user;
    bool counts = true;
  };

  void review();
  void review_soon();
  void close_books();
  bool settle() const;

  Books books_;
  std::string id_prefix_;
  uint64_t entered_ = 0;
  std::map<std::string, Known> known_;
  bool unsettled_ = true;
  bool failed_ = false;
  pid_t clerk_ = 0;  // a child, since waiting for the disk would hold up every request
  Timer timer_;
  bool review_is_due_ = false;
};

}  // namespace lb::daemons
