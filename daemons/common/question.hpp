#pragma once

#include "daemons/common/session.hpp"

namespace lb::daemons {

// One message to a daemon and its one reply. It may be destroyed at any time, also by `done`.
class Question {
 public:
  // Gets no value if no reply came in time. It may throw wire::Error, which counts as that.
  using Done = std::function<void(const std::optional<wire::Message>&)>;

  // `done` is never called before this returns.
  Question(EventLoop& loop, const std::string& socket, const wire::Message& message, Done done);
  Question(const Question&) = delete;
  Question& operator=(const Question&) = delete;

 private:
  void finish_soon(std::optional<wire::Message> reply);

  Done done_;
  std::shared_ptr<Session> session_;
  Timer timer_;
  bool finishing_ = false;
};

}  // namespace lb::daemons
