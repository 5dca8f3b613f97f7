#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"
#include "daemons/policy/published/published.hpp"

namespace lb::daemons {

// Measures the latency and bandwidth to other machines for hsweb, one machine at a time, by having
// their LIMs echo. What is measured is the way that tasks take, with lbnet and TLS on it.
class LinkProber {
 public:
  LinkProber(const Daemon& daemon, std::function<std::vector<std::string>()> list_machines)
      : daemon_(daemon), list_machines_(std::move(list_machines)), timer_(daemon.loop) {}

  // Starts afresh, or stops if the policy has no use for links.
  void configure(const SendConfig& config);
  const Links& links() const { return links_; }

 private:
  std::optional<std::string> next_machine();
  void begin();
  void ask();
  void on_echo();
  void finish();

  const Daemon& daemon_;
  std::function<std::vector<std::string>()> list_machines_;
  std::map<std::string, std::string> groups_;
  Links links_;
  std::map<std::string, Clock::time_point> tried_;
  Clock::time_point next_renewal_;
  Timer timer_;

  std::string machine_;
  std::shared_ptr<Session> session_;
  Clock::time_point asked_;
  std::vector<double> seconds_;  // that each echo has taken
};

}  // namespace lb::daemons
