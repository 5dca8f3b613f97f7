#include "daemons/common/question.hpp"

#include <utility>

namespace lb::daemons {

Question::Question(EventLoop& loop, const std::string& socket, const wire::Message& message,
                   Done done)
    : done_(std::move(done)), timer_(loop) {
  constexpr std::chrono::seconds kPatience{10};
  Fd connection = wire::connect_to(socket);
  if (!connection) {
    finish_soon({});
    return;
  }
  session_ = std::make_shared<Session>(
      loop, std::move(connection), wire::kLargestRequest,
      Session::Handlers{
          [this](Session& /*session*/, const wire::Message& reply) { finish_soon(reply); },
          [this](Session& /*session*/, const std::string& /*cause*/) { finish_soon({}); },
          [this](Session& /*session*/) { finish_soon({}); }});
  session_->send(message);
  timer_.after(kPatience, [this] { finish_soon({}); });
}

void Question::finish_soon(std::optional<wire::Message> reply) {
  if (std::exchange(finishing_, true)) return;
  timer_.after(Milliseconds(0), [done = std::move(done_), reply = std::move(reply)] {
    try {
      done(reply);
    } catch (const wire::Error&) {
      done({});
    }
  });
}

}  // namespace lb::daemons
