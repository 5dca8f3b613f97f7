// lbc's commands. Each returns the exit status, or throws.
#pragma once

#include <string>
#include <vector>

namespace lb::daemons {

struct UpOptions {
  int local_machines = 0;
  std::string rsh;
  std::vector<std::string> hosts;
};

int pool_up(const std::string& pool, const UpOptions& options);
int pool_down(const std::string& pool);
int pool_reconfig(const std::string& pool);
int pool_status(const std::string& pool, bool as_json);

}  // namespace lb::daemons
