#include "daemons/lbsm/task_informant.hpp"

#include <utility>

namespace lb::daemons {

constexpr Milliseconds kPauseBetweenLessons{200};
constexpr size_t kMostUntold = 1000;

TaskInformant::TaskInformant(const Daemon& daemon, std::function<void(CostTable)> on_costs)
    : daemon_(daemon),
      on_costs_(std::move(on_costs)),
      next_attempt_(daemon.loop),
      next_flush_(daemon.loop) {
  connect();
}

wire::Message TaskInformant::envelope() const {
  return {{wire::kSendManager, daemon_.machine()}, {wire::kTaskManager, daemon_.machine()}};
}

void TaskInformant::connect() {
  Fd socket = wire::connect_to(daemon_.dir().socket("lbtim"));
  if (!socket) return connect_later();
  next_attempt_.cancel();
  const auto on_message = [this](Session& /*session*/, const wire::Message& reply) {
    retry_ = {};
    if (reply.find("KNOW") != nullptr) on_costs_(CostTable::read(reply));
  };
  session_ = std::make_shared<Session>(
      daemon_.loop, std::move(socket), wire::kLargestRequest,
      Session::Handlers{on_message,
                        [](Session& session, const std::string& /*cause*/) { session.close(); },
                        [this](Session& /*session*/) {
                          session_.reset();
                          connect_later();
                        }});
  wire::Message greeting = envelope();
  greeting.add("LERN").lines = std::exchange(untold_, {});
  greeting.add("WTCH");
  session_->send(greeting);
}

void TaskInformant::connect_later() {
  retry_ = std::clamp(2 * retry_, Milliseconds(20), Milliseconds(10'000));
  next_attempt_.after(retry_, [this] { connect(); });
}

void TaskInformant::tell(const Lesson& lesson) {
  if (untold_.size() < kMostUntold) untold_.push_back(lesson_line(lesson));
  if (!pausing_) flush();
}

void TaskInformant::flush() {
  pausing_ = !untold_.empty();
  if (!pausing_) return;
  next_flush_.after(kPauseBetweenLessons, [this] { flush(); });
  if (!session_) {
    connect();
    pausing_ = session_ != nullptr;
    if (!pausing_) next_flush_.cancel();
    return;
  }
  wire::Message message = envelope();
  message.add("LERN").lines = std::exchange(untold_, {});
  session_->send(message);
}

}  // namespace lb::daemons
