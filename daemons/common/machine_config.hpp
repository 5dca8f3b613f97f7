// Which send and receive files a machine goes by: that of -f, else that of lbrc, else the default.
// They are looked for afresh each time, since a machine's own file may have come or gone.
#pragma once

#include "daemons/config/config_files.hpp"
#include "daemons/config/lbrc.hpp"

namespace lb::daemons {

// `option` is the value of -f, if there is one.
Loaded<SendConfig> machine_send_config(const remote::MachineDir& dir,
                                       const std::string& option = "");
Loaded<ReceiveConfig> machine_receive_config(const remote::MachineDir& dir,
                                             const std::string& option = "");
// Empty if there is no such file.
Loaded<TaskConfig> machine_task_config(const remote::MachineDir& dir);
// Makes the -f of lbsm or lbrm known to lbc and the other daemons, and to its next start.
void publish_file_option(const remote::MachineDir& dir, std::string_view daemon,
                         const std::string& option);
std::string published_file_option(const remote::MachineDir& dir, std::string_view daemon);

// True as well if lbrc is unusable.
bool is_meant_to_run(const remote::MachineDir& dir, std::string_view daemon);
// It is meant to run, or has been started all the same.
bool has_role(const remote::MachineDir& dir, std::string_view daemon);
// What would be wrong if those of the components that have a role here read their files now.
std::vector<std::string> file_problems(const remote::MachineDir& dir,
                                       std::span<const std::string> components);
// Rules in them that look like slips: one for a misspelt name would quietly not hold.
std::vector<std::string> file_doubts(const remote::MachineDir& dir);

// For `lbc status`: what is amiss between the file that is in force and the one on the disk.
template <class Config>
std::optional<std::string> file_problem(const Loaded<Config>& in_force, const Loaded<Config>& now,
                                        const std::string& consequence) {
  if (!now.problem.empty()) {
    return now.problem + (now.problem.ends_with('?') ? " Meanwhile " : "; ") +
           (in_force.problem.empty() ? "the old rules hold" : consequence) +
           " until you mend it and run 'lbc reconfig'";
  }
  if (in_force.problem.empty() && in_force.text == now.text) return std::nullopt;
  if (in_force.path != now.path)
    return now.path + " is to replace " + in_force.path + "; run 'lbc reconfig'";
  return now.path + " has changed since it was read; run 'lbc reconfig'";
}

}  // namespace lb::daemons
