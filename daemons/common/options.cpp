#include "daemons/common/options.hpp"

#include <CLI/CLI.hpp>

#include "base/paths.hpp"

namespace lb::daemons {

DaemonOptions parse_daemon_options(int argc, char** argv, const DaemonInfo& info) {
  std::string pool;
  std::string machine;
  std::string file;
  CLI::App app(info.purpose + " 'lbc up' starts it.", info.name);
  app.set_version_flag("--version", info.name + " " LBSH_VERSION);
  app.add_option("--dir", pool, "The pool's folder")->required();
  app.add_option("--machine", machine, "This machine's name in the pool")->required();
  if (!info.config.empty())
    app.add_option("-f", file, "Read this in place of " + std::string(info.config));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  const std::string here = real_path(".").value_or("/");
  return {{path_from(here, pool), machine}, file.empty() ? "" : path_from(here, file)};
}

}  // namespace lb::daemons
