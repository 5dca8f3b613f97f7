#pragma once

#include "daemons/common/load_feed.hpp"
#include "daemons/common/server.hpp"
#include "daemons/lbrm/task_register.hpp"
#include "daemons/lbrm/trial_run.hpp"

namespace lb::daemons {

// Holds the receive file, and answers every question that depends on it.
class Examiner {
 public:
  Examiner(const Daemon& daemon, TaskRegister& tasks);

  void configure();
  Decision decide(const Sender& sender, const wire::Request& request, const wire::TaskRequest& task,
                  const Supposition& supposition = {});
  // For TEST and HINT. They throw wire::Error.
  void answer_test(const Sender& sender, const wire::Message& query, wire::Message& reply);
  void answer_hints(const Sender& sender, const wire::Message& query, wire::Message& reply);

  bool is_drained() const;
  std::optional<std::string> problem() const;

 private:
  Circumstances circumstances(const Sender& sender, const std::string& directory);
  // A refusal that holds for everyone, whatever the rules say.
  std::optional<Decision> closure() const;

  const Daemon& daemon_;
  TaskRegister& tasks_;
  std::string owner_;
  Loaded<ReceiveConfig> rules_;
  size_t tasks_per_user_ = 0;
  std::optional<Load> load_;
  LoadFeed feed_;
};

}  // namespace lb::daemons
