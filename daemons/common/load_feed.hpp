#pragma once

#include "daemons/common/session.hpp"
#include "daemons/config/load.hpp"

namespace lb::daemons {

constexpr Milliseconds kReportPeriod{1000};

// A standing query to a LIM, which is made again whenever it breaks or falls silent.
class LoadFeed {
 public:
  // `on_loads` gets no loads at all when the LIM is lost.
  LoadFeed(EventLoop& loop, std::string socket, wire::Address from, const std::string& machine,
           std::string_view keyword, std::function<void(Loads)> on_loads);

 private:
  void connect();
  void expect_report();
  void lose();

  EventLoop& loop_;
  std::string socket_;
  wire::Message query_;
  std::function<void(Loads)> on_loads_;
  std::shared_ptr<Session> session_;
  Timer timer_;
  Milliseconds pause_;
};

}  // namespace lb::daemons
