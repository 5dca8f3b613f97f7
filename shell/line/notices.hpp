// What an interactive shell tells the user between commands.
#pragma once

#include <ctime>
#include <map>
#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// A line for each job that has stopped or ended since the last call. Ended jobs are forgotten.
std::string take_job_notices(Shell& shell);

// Watches the files of MAILPATH or MAIL, every MAILCHECK seconds.
class MailWatch {
 public:
  std::string take_notices(Shell& shell);

 private:
  bool has_news(const std::string& path);

  std::time_t last_check_ = 0;
  std::map<std::string, std::pair<std::time_t, long>> modified_;
};

}  // namespace lb::shell
