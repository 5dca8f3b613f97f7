#pragma once

#include <set>

#include "daemons/common/daemon.hpp"
#include "daemons/common/question.hpp"
#include "daemons/policy/hints.hpp"

namespace lb::daemons {

// The acceptance hints of each candidate, kept fresh. No decision ever waits for them, and a
// machine of which nothing is known is taken to be willing.
class HintBook {
 public:
  // `on_change` gets a machine whose hints are no longer what they were.
  HintBook(const Daemon& daemon, std::function<void(const std::string&)> on_change)
      : daemon_(daemon), on_change_(std::move(on_change)) {}

  // Forgets everything.
  void start_over(std::chrono::seconds update_period);
  // Asks those that are new or due; in a large pool, only those used of late. The names are sorted.
  void follow(const std::vector<std::string>& candidates);
  void on_use(const std::string& machine);
  void on_hard_refusal(const std::string& machine, const std::string& user);
  // Why the machine would not take the command, or "".
  std::string objection(const std::string& machine, const Load& load, const std::string& user,
                        const std::vector<std::string>& words);
  // Whether it takes no tasks at all, as when it is drained. Asking keeps the answer fresh.
  bool is_closed(const std::string& machine);

 private:
  struct Page {
    std::optional<Hints> hints;
    std::string stamp;
    // What the rules alone do not show, such as a missing account, is asked user by user.
    std::set<std::string> refused_users;
    std::map<std::string, std::string> barred_users;  // with the reason
    std::set<std::string> awaiting_hints;             // users who have just been refused
    std::optional<Question> question;
    Clock::time_point asked;
    Clock::time_point used;
    Clock::time_point last_objection;
    bool answered = false;
  };

  void ask(const std::string& machine, Page& page);
  void on_reply(const std::string& machine, Page& page, const std::optional<wire::Message>& reply);

  const Daemon& daemon_;
  std::function<void(const std::string&)> on_change_;
  std::chrono::seconds update_period_{0};
  std::map<std::string, Page> pages_;
};

}  // namespace lb::daemons
