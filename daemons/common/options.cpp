#include "daemons/common/options.hpp"

#include <CLI/CLI.hpp>

#include "base/paths.hpp"

namespace lb::daemons {

using remote::MachineDir;

DaemonOptions parse_daemon_options(int argc, char** argv, const DaemonInfo& info) {
  std::string pool;
  std::string machine;
  std::string file;
  bool site = false;
  bool only_by_lbrc = false;
  CLI::App app(info.purpose + " 'lbc up' or 'lbc start' starts it.", info.name);
  app.set_version_flag("--version", info.name + " " LBSH_VERSION);
  auto* dir =
      app.add_option("--dir", pool, "The pool's folder (default: your own, else the site's)");
  app.add_flag("--site", site, "Serve the site's pool")->excludes(dir);
  app.add_option("--machine", machine, "This machine's name in the pool")->needs(dir);
  app.add_flag("--if-in-lbrc", only_by_lbrc, "End at once if RUN in lbrc leaves it out");
  if (!info.config.empty())
    app.add_option("-f", file, "Read this in place of " + std::string(info.config));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  const std::string here = real_path(".").value_or("/");
  if (site) pool = remote::kSitePool;
  if (!pool.empty()) pool = path_from(here, pool);
  const auto found = !machine.empty() ? MachineDir(pool, machine)
                     : !pool.empty()  ? MachineDir::of_this_host(pool)
                                      : MachineDir::serving(remote::pool_folder_from_environment());
  if (!found) {
    std::cerr << info.name << ": this host is in no pool; see 'lbc up' and 'lbc site'\n";
    std::exit(1);
  }
  return {*found, file.empty() ? "" : path_from(here, file), only_by_lbrc};
}

}  // namespace lb::daemons
