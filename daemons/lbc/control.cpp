// lbc down and lbc reconfig.
#include <fmt/core.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/hosts.hpp"

namespace lb::daemons {

int pool_down(const std::string& pool) {
  const auto roster = load_roster(pool);
  if (!roster) {
    fmt::print("No pool is up.\n");
    return 0;
  }
  if (!Hosts(pool, *roster).run_everywhere("stop")) {
    fmt::print(stderr,
               "lbc: the other machines are stopped; run 'lbc down' again when these are back\n");
    return 1;
  }
  ::unlink(path_from(pool, kRosterFile).c_str());
  fmt::print("The pool is down.\n");
  return 0;
}

int pool_reconfig(const std::string& pool) {
  const auto roster = load_roster(pool);
  if (!roster) throw std::runtime_error("no pool is up");
  const Hosts hosts(pool, *roster);
  if (!hosts.run_everywhere("check")) throw std::runtime_error("nothing was changed");
  return hosts.run_everywhere("reload") ? 0 : 1;
}

}  // namespace lb::daemons
