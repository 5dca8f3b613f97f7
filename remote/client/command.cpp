#include "remote/client/command.hpp"

#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/client/jobserver.hpp"
#include "remote/files/claims.hpp"
#include "remote/files/programs.hpp"
#include "remote/wire/query.hpp"

namespace lb::remote {

Wish wish_of(std::string_view wanted_machine) {
  if (wanted_machine.empty()) return Wish::kAuto;
  const std::string word = lower_case(wanted_machine);
  if (word == "auto") return Wish::kAuto;
  if (word == "any") return Wish::kAny;
  return word == "local" ? Wish::kLocal : Wish::kPinned;
}

std::string reason_to_stay(const Command& command, const std::string& this_machine) {
  const Wish wish = wish_of(command.wanted_machine);
  if (wish == Wish::kLocal ||
      (wish == Wish::kPinned && lower_case(command.wanted_machine) == this_machine)) {
    return "LB_ON=" + command.wanted_machine;
  }
  if (wish == Wish::kPinned) return "";
  if (command.program.empty()) return "it was not found";
  if (shares_job_slots(command)) return "it shares make's job slots";
  const auto option = machine_dependent_option(command.argv);
  return option ? in_quotes(*option) + " depends on the machine" : "";
}

planner::Task task_of(const Command& command, const std::string& directory,
                      const std::string& this_machine) {
  // The LBSM only estimates costs from the arguments, so a very long list is cut short.
  constexpr size_t kMostBytes = 8192;
  planner::Task task;
  task.words = {command.program.empty() ? command.argv[0] : path_from(directory, command.program)};
  size_t bytes = 0;
  for (const std::string& word : std::span(command.argv).subspan(1)) {
    if ((bytes += word.size() + 1) > kMostBytes) break;
    task.words.push_back(word);
  }
  const Wish wish = wish_of(command.wanted_machine);
  if (!reason_to_stay(command, this_machine).empty()) {
    if (wish == Wish::kLocal || !command.program.empty()) task.machine = wire::kLocal;
  } else if (wish == Wish::kPinned) {
    task.machine = lower_case(command.wanted_machine);
  }
  task.anywhere = wish == Wish::kAny;
  task.input_bytes = input_bytes(command.argv);
  return task;
}

}  // namespace lb::remote
