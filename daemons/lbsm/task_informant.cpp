#include "daemons/lbsm/task_informant.hpp"

namespace lb::daemons {

void TaskInformant::ask(const planner::Task& task) {
  // A burst of one command needs only one question.
  constexpr Milliseconds kPause{50};
  if (Clock::now() < next_question_) return;
  next_question_ = Clock::now() + kPause;
  send(about(task));
}

void TaskInformant::tell(const planner::Task& task, const wire::Usage& usage) {
  wire::Message message = about(task);
  message.add("DONE").head = wire::usage_line(usage);
  send(message);
}

wire::Message TaskInformant::about(planner::Task task) const {
  wire::Message message({wire::kSendManager, daemon_.machine()},
                        {wire::kTaskManager, daemon_.machine()});
  wire::write_query(message,
                    {{{{.words = std::move(task.words), .input_bytes = task.input_bytes}}}});
  return message;
}

void TaskInformant::send(const wire::Message& message) {
  if (!session_) {
    Fd socket = wire::connect_to(daemon_.dir().socket("lbtim"));
    if (!socket) return;
    session_ = std::make_shared<Session>(
        daemon_.loop, std::move(socket), wire::kLargestQuery,
        Session::Handlers{
            [this](Session& /*session*/, const wire::Message& reply) { on_reply(reply); },
            [](Session& session, const std::string& /*cause*/) { session.close(); },
            [this](Session& /*session*/) { session_.reset(); }});
  }
  session_->send(message);
}

void TaskInformant::on_reply(const wire::Message& reply) {
  for (const wire::Line& line : reply.lines("INFO")) {
    if (line.word(1) != "EXCT") continue;
    learn_(wire::read_query(reply).graph.tasks[0],
           wire::read_usage(wire::Line::of(line.words_from(2))));
  }
}

}  // namespace lb::daemons
