// Whether a receiver's rules admit a task. Whatever is needed of the machine is passed in.
#pragma once

#include <functional>

#include "daemons/config/local_names.hpp"
#include "daemons/config/receive_config.hpp"
#include "remote/wire/request.hpp"

namespace lb::daemons {

using FindProgram = std::function<std::optional<Program>(const std::string& name_or_path)>;

struct Circumstances {
  std::string machine;  // proven, like the user
  std::string user;
  std::string directory;
  int minute = 0;            // after midnight, here
  std::optional<Load> load;  // no value if lblim does not tell
  std::function<size_t()> remote_tasks;
  std::function<std::optional<Account>(const std::string&)> find_account;
  std::function<std::vector<std::string>(const Account&)> groups_of;
  FindProgram find_program;
  std::function<bool(const std::string& path)> is_script;
  bool needs_account = false;  // at a site, where a task runs as somebody other than lbrm
};

struct Decision {
  std::optional<wire::Refusal> refusal;
  std::string why;
  std::string rule;  // the deciding one; MACHINE if all of its group are met
  Place place;
  std::string program;         // under a COMMAND list: the receiver's own, which is to run instead
  std::string shared_account;  // to run as, in place of the user's own

  // With the rule and its line.
  std::string reason() const {
    return place.file.empty() ? why : why + " (" + rule + ", " + place.text() + ')';
  }
};

Decision judge(const ReceiveConfig& config, const Circumstances& circumstances,
               const wire::TaskRequest& task);
// By the rules that hold whatever the user asks for.
Decision judge_user(const ReceiveConfig& config, const Circumstances& circumstances);
// The entry that names the task's program, by its name or by its file.
const Name* find_barred(const std::vector<Name>& barred, const wire::TaskRequest& task,
                        const std::string& directory, const FindProgram& find_program);

}  // namespace lb::daemons
