// lbc's commands. Each may throw. Those that report print for themselves, and return the status.
#pragma once

#include <string>
#include <vector>

#include "daemons/lbrm/trial_run.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

// What came of a command that changes something.
struct Result {
  std::string message;
  std::vector<std::string> problems;  // any of these makes it a failure
  std::vector<std::string> warnings;
};

struct SlurmOptions {
  int nodes = 0;
  int drain_seconds = -1;  // below 0, it follows from the time limit
  std::vector<std::string> sbatch;
};

struct UpOptions {
  SlurmOptions slurm;
  uint16_t port = 0;
  int local_machines = 0;
  std::string rsh;
  std::vector<std::string> hosts;
};

Result pool_up(const std::string& pool, const UpOptions& options);
Result pool_down(const std::string& pool);
Result remove_machines(const std::string& pool, const std::vector<std::string>& names);

// The components and machines that a command is for; all or the usual ones where it is empty.
struct Selection {
  std::vector<std::string> components;
  std::string machine;
  std::string file;  // for -f
};

Result reconfigure(const std::string& pool, const Selection& selection);
// `verb` is start, stop or restart.
Result control(const std::string& pool, const std::string& verb, const Selection& selection);
Result drain(const std::string& pool, const std::string& machine, bool wait);
Result resume(const std::string& pool, const std::string& machine);

struct SiteOptions {
  std::string machine;
  std::string file;
  uint16_t port = 7387;
  int days = 730;
};

Result site_create(const SiteOptions& options);
Result site_enrol(const SiteOptions& options);
Result site_renew(const SiteOptions& options);
Result site_revoke(const SiteOptions& options);
Result site_join(const SiteOptions& options);
int site_list(bool as_json);

int show_status(const std::string& pool, const Selection& selection, bool as_json);
int show_top(const std::string& pool, bool once, bool as_json);
int check_file(const std::string& path, bool as_json);
// Those that this machine goes by.
int check_own_files(const std::string& pool, bool as_json);

struct TestOptions {
  std::string file;
  std::string live_machine;
  Supposition supposition;
  bool automatic = false;
  bool at_site = false;
  std::vector<std::string> command;
};

int test_rules(const std::string& pool, const TestOptions& options, bool as_json);

struct AcctOptions {
  std::vector<std::string> files;
  std::string receiver;
  std::string user;
  std::string machine;
  std::string command;
  std::string by;
};

int show_accounts(const std::string& pool, const AcctOptions& options, bool as_json);

}  // namespace lb::daemons
