#include "daemons/lbrm/adaptation.hpp"

#include "base/paths.hpp"

namespace lb::daemons {
namespace {

void drop_variable(wire::TaskRequest& task, const std::string& name) {
  std::erase_if(task.environment,
                [&](const std::string& entry) { return entry.starts_with(name + '='); });
}

void set_variable(wire::TaskRequest& task, const std::string& name, const std::string& value) {
  drop_variable(task, name);
  task.environment.push_back(name + '=' + value);
}

// A compiler looks for its passes relative to argv[0], so that must not lead to a user's folder.
void confine_name(std::string& name, const std::string& program) {
  const std::string search_path = own_search_path();
  if (!contains(name, '/') || name == program) return;
  const auto named = own_program(name);
  const auto own = own_program(program);
  const bool in_path = contains(split_words(search_path, ":"), parent_path(name));
  if (!in_path || !named || !own || !named->is(*own)) name = program;
}

}  // namespace

void adapt(wire::TaskRequest& task, const Decision& decision, const std::string& machine) {
  drop_variable(task, "LB_ON");
  set_variable(task, "LB_MACHINE", machine);
  if (!decision.shared_account.empty()) {
    set_variable(task, "USER", decision.shared_account);
    set_variable(task, "LOGNAME", decision.shared_account);
    set_variable(task, "HOME", find_account(decision.shared_account).value_or(Account()).home);
  }
  if (decision.program.empty()) return;
  task.program = decision.program;
  confine_name(task.argv[0], decision.program);
  set_variable(task, "PATH", own_search_path());
}

}  // namespace lb::daemons
