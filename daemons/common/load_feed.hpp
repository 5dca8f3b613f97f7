#pragma once

#include "daemons/common/session.hpp"
#include "daemons/config/load.hpp"

namespace lb::daemons {

// Of a machine that is at work. An idle one reports less often.
constexpr Milliseconds kReportPeriod{1000};
constexpr size_t kLargestEcho = size_t{512} << 10;

// How long the next report may take, by what this one promises. Throws wire::Error.
Milliseconds patience_after(const wire::Message& report);

// A standing query to a LIM, which is made again whenever it breaks or falls silent.
class LoadFeed {
 public:
  // `on_loads` gets no loads at all when the LIM is lost. `on_report` sees each whole message.
  LoadFeed(EventLoop& loop, std::string socket, wire::Address from, const std::string& machine,
           std::string_view keyword, std::function<void(Loads)> on_loads,
           std::function<void(const wire::Message&)> on_report = {});

 private:
  void connect();
  void expect_report(Milliseconds patience);
  void lose();

  EventLoop& loop_;
  std::string socket_;
  wire::Message query_;
  std::function<void(Loads)> on_loads_;
  std::function<void(const wire::Message&)> on_report_;
  std::shared_ptr<Session> session_;
  Timer timer_;
  Milliseconds pause_;
};

}  // namespace lb::daemons
