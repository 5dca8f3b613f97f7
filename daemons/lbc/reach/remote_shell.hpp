// The command lines with which lbc reaches another host.
#pragma once

#include <map>

#include "daemons/config/roster.hpp"
#include "daemons/lbc/reach/children.hpp"

namespace lb::daemons {

// The words as one line for a shell, which takes each as it is.
std::string shell_line(const std::vector<std::string>& words);
// Runs the host's lbc with these arguments, from the path that it has here or else from its PATH.
// With `checked`, only if all the programs are there, and of this version.
std::vector<std::string> far_lbc(const std::vector<std::string>& arguments, bool checked);

// The roster's remote shell.
class RemoteShell {
 public:
  explicit RemoteShell(const Roster& roster) : roster_(roster) {}

  struct Visit {
    std::string login;
    Errand errand;  // to be run there
  };
  // Side by side, as far as that works. A failure of ssh itself says which kind it is.
  std::vector<Outcome> run(const std::vector<Visit>& visits, std::chrono::seconds limit);
  // What ssh would connect to, or "" if that is not known.
  std::string real_host(const std::string& login) const;

 private:
  // If it is OpenSSH, asks what the user's config says of these hosts.
  void study(const std::vector<Visit>& visits);
  Errand errand_for(const Visit& visit, bool may_ask) const;
  std::vector<std::string> with(const std::vector<std::string>& arguments) const;
  std::string setting(const std::string& login, std::string_view name) const;

  const Roster& roster_;
  std::map<std::string, std::string> settings_;  // by login, as ssh -G prints them
};

}  // namespace lb::daemons
