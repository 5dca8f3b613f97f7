#include "remote/client/command.hpp"

#include <unistd.h>

#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/client/jobserver.hpp"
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
  return objection_to_words(command.argv);
}

uint64_t input_size(std::span<const std::string> argv, bool has_own_input) {
  constexpr size_t kMostLooks = 256;
  std::optional<uint64_t> bytes;
  struct stat status {};
  for (size_t i = 1; i < std::min(argv.size(), kMostLooks); ++i) {
    if (argv[i].starts_with('-') || argv[i - 1] == "-o") continue;
    if (::stat(argv[i].c_str(), &status) == 0 && S_ISREG(status.st_mode))
      bytes = bytes.value_or(0) + status.st_size;
  }
  if (!bytes && has_own_input && ::fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode))
    bytes = status.st_size;
  return bytes ? std::max<uint64_t>(*bytes, 1) : 0;
}

planner::Task task_of(const Command& command, const std::string& directory,
                      const std::string& this_machine, bool is_redirected_now) {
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
  task.movable = command.leg.has_value();
  task.anywhere = wish == Wish::kAny;
  task.input_bytes = input_size(command.argv, is_redirected_now && command.has_redirections);
  return task;
}

}  // namespace lb::remote
