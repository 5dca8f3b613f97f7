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
  std::function<std::optional<std::vector<std::string>>()>
      local_groups;  // no value without an account
  FindProgram find_program;
};

struct Decision {
  std::optional<wire::Refusal> refusal;
  std::string reason;   // with the deciding rule and its line
  std::string program;  // under a COMMAND list: the receiver's own, which is to run instead
};

Decision judge(const ReceiveConfig& config, const Circumstances& circumstances,
               const wire::TaskRequest& task);

}  // namespace lb::daemons
