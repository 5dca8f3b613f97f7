#include "daemons/policy/departure.hpp"

namespace lb::daemons {

std::string user_must_stay(const SendConfig& config, const std::string& user) {
  const Name* name = find_name(config.not_users, user);
  if (name == nullptr) return "";
  return "the tasks of " + in_quotes(user) + " may not leave (NOTUSER, " + name->place.text() + ')';
}

std::string task_must_stay(const SendConfig& config, const wire::TaskRequest& task,
                           const std::string& directory, const FindProgram& find_program) {
  const Name* name = find_barred(config.not_commands, task, directory, find_program);
  if (name == nullptr) return "";
  return in_quotes(name->text) + " may not leave (NOTCOMMAND, " + name->place.text() + ')';
}

}  // namespace lb::daemons
