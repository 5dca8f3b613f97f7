#include "daemons/common/load_feed.hpp"

namespace lb::daemons {

constexpr Milliseconds kShortestPause{10};
constexpr Milliseconds kLongestPause{2000};
constexpr Milliseconds kLateness{2000};

Milliseconds patience_after(const wire::Message& report) {
  const wire::Section* next = report.find("NEXT");
  return kLateness +
         (next != nullptr ? Milliseconds(next->head.number<uint16_t>(0)) : kReportPeriod);
}

LoadFeed::LoadFeed(EventLoop& loop, std::string socket, wire::Address from,
                   const std::string& machine, std::string_view keyword,
                   std::function<void(Loads)> on_loads,
                   std::function<void(const wire::Message&)> on_report)
    : loop_(loop),
      socket_(std::move(socket)),
      query_(std::move(from), {wire::kLoadManager, machine}),
      on_loads_(std::move(on_loads)),
      on_report_(std::move(on_report)),
      timer_(loop),
      pause_(kShortestPause) {
  query_.add(keyword);
  query_.add("WTCH");
  connect();
}

void LoadFeed::connect() {
  Fd socket = wire::connect_to(socket_);
  if (!socket) return lose();
  const auto on_message = [this](Session& /*session*/, const wire::Message& reply) {
    if (reply.find("EROR") != nullptr) throw wire::Error("refused");
    pause_ = kShortestPause;
    expect_report(patience_after(reply));
    if (on_report_) on_report_(reply);
    on_loads_(read_loads(reply));
  };
  session_ = std::make_shared<Session>(
      loop_, std::move(socket), wire::kLargestQuery,
      Session::Handlers{on_message,
                        [](Session& session, const std::string& /*cause*/) { session.close(); },
                        [this](Session& /*session*/) { lose(); }});
  session_->send(query_);
  expect_report(kReportPeriod * 7 / 2);
}

void LoadFeed::expect_report(Milliseconds patience) {
  timer_.after(patience, [this] { session_->close(); });
}

void LoadFeed::lose() {
  session_.reset();
  timer_.after(pause_, [this] { connect(); });
  pause_ = std::min(2 * pause_, kLongestPause);
  on_loads_({});
}

}  // namespace lb::daemons
