// lbc, the control program.
#include <filesystem>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/host_agent.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

constexpr int kMostLocalMachines = 64;

std::string own_pool() {
  const std::string pool = remote::pool_folder_from_environment();
  if (pool.empty()) throw std::runtime_error("set LB_DIR or HOME");
  // The daemons are told apart by this name, so every spelling of it must come to one.
  return std::filesystem::weakly_canonical(pool + "/x").parent_path();
}

int check_file(const std::string& path) {
  const std::string problem = config_problem(path);
  (problem.empty() ? std::cout : std::cerr)
      << printable(problem.empty() ? path + ": no errors" : problem) << '\n';
  return problem.empty() ? 0 : 2;
}

int host_step(const remote::MachineDir& dir, const std::string& step) {
  std::string orders;
  append_all(STDIN_FILENO, orders);
  if (orders.empty()) throw std::runtime_error("the remote shell must pass standard input on");
  std::cout << run_host_step(dir, step, wire::decode(orders));
  return 0;
}

int run(int argc, char** argv) {
  CLI::App app("Starts, stops and shows your pool of machines. Its folder is $LB_DIR, or ~/.lbsh.",
               "lbc");
  app.set_version_flag("--version", "lbc " LBSH_VERSION);
  app.require_subcommand(0, 1);
  int status = 0;

  UpOptions options;
  CLI::App* up =
      app.add_subcommand("up", "Start a pool, add hosts to it, or restart what has died");
  auto* hosts =
      up->add_option("HOST", options.hosts, "The other machines; this one is always in the pool");
  auto* rsh = up->add_option("--rsh", options.rsh,
                             "Reach a host with: CMD HOST 'command line' (default: ssh)")
                  ->type_name("CMD");
  up->add_option("--local", options.local_machines, "Make N machines, n1 to nN, on this host")
      ->type_name("N")
      ->check(CLI::Range(1, kMostLocalMachines))
      ->excludes(hosts)
      ->excludes(rsh);
  up->callback([&] { status = pool_up(own_pool(), options); });

  app.add_subcommand("down", "Stop the pool and the tasks that run on it")->callback([&] {
    status = pool_down(own_pool());
  });

  bool as_json = false;
  CLI::App* show = app.add_subcommand("status", "Show each machine's load and problems");
  show->add_flag("--json", as_json, "Print JSON");
  show->callback([&] { status = pool_status(own_pool(), as_json); });

  app.add_subcommand("reconfig",
                     "Check the send and receive files, and apply them if all are sound")
      ->callback([&] { status = pool_reconfig(own_pool()); });

  std::string file;
  CLI::App* check = app.add_subcommand("check", "Check a send or receive file");
  check->add_option("FILE", file)->required();
  check->callback([&] { status = check_file(file); });

  std::string step;
  std::string pool;
  std::string machine;
  CLI::App* host =
      app.add_subcommand("host", "Do one step on this host, for the lbc on another")->group("");
  host->add_option("STEP", step)
      ->required()
      ->check(CLI::IsMember({"listen", "start", "stop", "check", "reload"}));
  host->add_option("--dir", pool)->required();
  host->add_option("--machine", machine)->required();
  host->callback([&] { status = host_step({pool, machine}, step); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.get_subcommands().empty()) std::cout << app.help();
  return status;
}

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  try {
    return lb::daemons::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "lbc: " << lb::printable(error.what()) << '\n';
    return 1;
  }
}
