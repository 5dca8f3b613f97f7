#include "daemons/lbnet/customs.hpp"

#include "daemons/policy/departure.hpp"

namespace lb::daemons {

void Customs::configure() {
  sends_ = has_role(daemon_.dir(), "lbsm");
  rules_ = daemon_.send_config();
  if (sends_ && !rules_.problem.empty()) log_warning(rules_.problem + "; no task may leave");
}

std::string Customs::prohibition(const wire::Message& message, const std::string& user) const {
  const std::string& component = message.to.component;
  if (component != wire::kReceiveManager && component != wire::kLoadManager)
    return "only LBRM and LIMx can be reached on another machine";
  if (!sends_ && message.value("PIPE").empty()) return "this machine only receives, by its lbrc";
  if (!rules_.problem.empty()) return "the send file is unusable: " + rules_.problem;
  if (std::string reason = outside_placement(lower_case(message.to.machine)); !reason.empty())
    return reason;
  if (std::string reason = user_must_stay(rules_.config, user); !reason.empty()) return reason;
  return message.find("EXEC") != nullptr ? prohibition_of_tasks(message) : "";
}

std::string Customs::outside_placement(const std::string& machine) const {
  if (machine == daemon_.machine() || rules_.config.allows(machine)) return "";
  return printable(machine) + " is not in PLACEMENT of " + rules_.path;
}

std::string Customs::prohibition_of_tasks(const wire::Message& message) const {
  const bool has_rules = !rules_.config.not_commands.empty() || message.find("UPIP") != nullptr;
  if (!has_rules) return "";
  const wire::Request request = wire::read_request(message);
  std::string reason;
  // A task's output would go there straight from the receiver.
  for (const planner::PipePlan& pipe : request.pipes) {
    if (reason.empty() && pipe.kind == planner::PipePlan::Kind::kSource)
      reason = outside_placement(pipe.machine);
  }
  const std::string directory = request.directory ? request.directory->path : "/";
  for (const wire::TaskRequest& task : request.tasks) {
    if (reason.empty()) reason = task_must_stay(rules_.config, task, directory, own_program);
  }
  return reason;
}

bool is_bare_enquiry(const wire::Message& message) {
  constexpr std::string_view kKeywords[] = {"LOCL", "STAT", "LIST"};
  const std::string& component = message.to.component;
  return (component == wire::kReceiveManager || component == wire::kLoadManager) &&
         std::ranges::all_of(message.sections, [&](const wire::Section& section) {
           return contains(kKeywords, section.keyword) && section.head.size() == 0 &&
                  section.lines.empty();
         });
}

}  // namespace lb::daemons
