#include "daemons/lbc/cli/command_line.hpp"

#include <filesystem>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/io.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/config/spelling.hpp"
#include "daemons/lbc/agent/host_agent.hpp"
#include "daemons/lbc/cli/completion.hpp"
#include "daemons/lbc/cli/sim_options.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/slurm/node_agent.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

constexpr int kMostLocalMachines = 256;
constexpr int kMostNodes = 1024;

std::string personal_pool() {
  const std::string pool = remote::pool_folder_from_environment();
  if (pool.empty()) throw std::runtime_error("set LB_DIR or HOME");
  // The daemons are told apart by this name, so every spelling of it must come to one.
  std::string folder = std::filesystem::weakly_canonical(pool + "/x").parent_path();
  if (folder == remote::kSitePool) throw std::runtime_error("LB_DIR names the site's folder");
  return folder;
}

Grammar grammar_of(const CLI::App& app) {
  Grammar grammar{app.get_name()};
  for (const CLI::Option* option : app.get_options()) {
    // The type's name says what it takes, as in "MACHINE" or "TEXT:{user,machine}".
    const std::string value = option->get_items_expected_max() > 0 ? option->get_type_name() : "";
    for (const std::string& name : option->get_lnames()) grammar.options["--" + name] = value;
    for (const std::string& name : option->get_snames()) grammar.options['-' + name] = value;
    if (option->get_positional()) grammar.operand = option->get_name(true);
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) grammar.commands.push_back(grammar_of(*command));
  }
  return grammar;
}

// CLI11 would take a word in brackets for a list, and "[]" for no word at all. A zero byte at its
// end, which no argument can hold, hides it.
void hide_brackets(CLI::App& app, std::vector<std::string>& words) {
  for (std::string& word : words) {
    if (word.ends_with(']')) word += '\0';
  }
  for (CLI::Option* option : app.get_options())
    option->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
  for (CLI::App* command : app.get_subcommands({})) hide_brackets(*command, words);
}

// An unset variable in a script must not come to mean this machine, or all.
std::string flaw_in_name(const std::string& name) {
  return name.empty() ? "the name is empty" : "";
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "lbc " LBSH_VERSION);
    app_.footer("With no argument, lbc takes commands at a prompt.");
    app_.require_subcommand(1);
    app_.fallthrough();
    app_.add_flag("--json", as_json_, "Print JSON");
    app_.add_flag("--site", at_site_, "Mean the site's pool, even if you have one of your own");
    add_personal_pool();
    add_reports();
    add_control();
    add_rules();
    add_site();
    add_sim_command(app_, as_json_, action_);
    add_host_step();
  }

  int run(std::vector<std::string> words) {
    int status = 0;
    try {
      if (!words.empty() && words[0] == "complete") return complete(std::span(words).subspan(1));
      if (words.size() > 1 && words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
      }
      set_sbatch_options_aside(words);
      hide_brackets(app_, words);
      std::ranges::reverse(words);  // as CLI11 wants them
      app_.parse(std::move(words));
      status = action_();
    } catch (const CLI::ParseError& error) {
      status = complain(error);
    } catch (const std::exception& error) {
      status = tell({"", {error.what()}});
    }
    // What cannot be written is a failure too, as on a full disk.
    return std::fflush(stdout) == 0 || status != 0 ? status : 1;
  }

 private:
  void set_sbatch_options_aside(std::vector<std::string>& words) {
    const auto dashes = std::ranges::find(words, "--");
    const auto is_slurm = [](const std::string& word) { return word.starts_with("--slurm"); };
    if (dashes == words.end() || std::none_of(words.begin(), dashes, is_slurm)) return;
    up_.slurm.sbatch.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  int complete(std::span<const std::string> words) const {
    const auto machines = [this] { return roster_or_empty(pool()); };
    for (const std::string& word : completions(grammar_of(app_), words, machines))
      std::cout << word << '\n';
    return 0;
  }

  int complain(const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app_.exit(error);
    const CLI::App* command = &app_;
    std::string name = "lbc";
    while (!command->get_subcommands().empty()) {
      command = command->get_subcommands()[0];
      name += ' ' + command->get_name();
    }
    const Grammar grammar = grammar_of(*command);
    std::vector<std::string_view> known = {"--json", "--site"};
    for (const Grammar& each : grammar.commands) known.push_back(each.name);
    for (const auto& [option, value] : grammar.options) known.push_back(option);
    std::string text = printable(error.what());
    if (const std::vector<std::string> unknown = app_.remaining(true); !unknown.empty()) {
      const std::string word = unknown[0].substr(0, unknown[0].find('\0'));
      const char* verdict = word.starts_with('-')      ? " is not an option here"
                            : grammar.commands.empty() ? " is a word too many"
                                                       : " is not a command";
      text = in_quotes(word) + verdict + suggestion(word, known);
    } else if (error.get_name() == "RequiredError" && command->get_require_subcommand_min() > 0) {
      text = "a command must follow";
      for (const Grammar& each : grammar.commands)
        text += (&each == grammar.commands.data() ? ": " : ", ") + each.name;
    }
    std::cerr << "lbc: " << text << "\nTry '" << name << " --help'.\n";
    return 2;
  }

  // Without a personal pool, the site's serves.
  std::string pool() const {
    const std::string site(remote::kSitePool);
    if (at_site_) return site;
    if (!remote::MachineDir::of_this_host(site)) return personal_pool();
    const bool has_own =
        !remote::pool_folder_from_environment().empty() && load_roster(personal_pool());
    return has_own ? personal_pool() : site;
  }

  std::string own_pool() const {
    if (at_site_) throw std::runtime_error("a site's machine has 'lbc start' and 'lbc stop'");
    return personal_pool();
  }

  int tell(const Result& result) const {
    for (const auto* list : {&result.warnings, &result.problems}) {
      for (const std::string& text : *list) std::cerr << "lbc: " << printable(text) << '\n';
    }
    if (as_json_ && !(result.message.empty() && result.problems.empty())) {
      print_json(result);
    } else if (!result.message.empty()) {
      std::cout << printable(result.message) << '\n';
    }
    return result.problems.empty() ? 0 : 1;
  }

  CLI::App* command(CLI::App& parent, const std::string& name, const std::string& purpose,
                    std::function<int()> action) {
    return parent.add_subcommand(name, purpose)->callback([this, action = std::move(action)] {
      action_ = action;
    });
  }

  void add_selection(CLI::App* command, const std::string& machines) {
    const auto normalise = [](std::string& word) -> std::string {
      const std::string name = component_named(word);
      if (name.empty())
        return in_quotes(word) +
               " is none of lbnet, lblim, lbtim, lbrm and lbsm; a machine is named with --on";
      word = name;
      return "";
    };
    command->add_option("COMPONENT", selection_.components, "lbnet, lblim, lbtim, lbrm or lbsm")
        ->transform(CLI::Validator(normalise, ""));
    command->add_option("--on", selection_.machine, "The machine (default: " + machines + ')')
        ->check(flaw_in_name);
  }

  void add_personal_pool() {
    CLI::App* up = command(app_, "up", "Start your own pool, add hosts, or restart what has died",
                           [this] { return tell(pool_up(own_pool(), up_)); });
    auto* hosts =
        up->add_option("HOST", up_.hosts, "The other machines; this one is always in the pool");
    auto* rsh = up->add_option("--rsh", up_.rsh,
                               "Reach a host with: CMD HOST 'command line' (default: ssh)")
                    ->type_name("CMD");
    auto* slurm =
        up->add_option("--slurm", up_.slurm.nodes,
                       "Use N nodes of this Slurm job, or of a new one; sbatch's options follow --")
            ->type_name("N")
            ->check(CLI::Range(1, kMostNodes));
    up->add_option("--drain", up_.slurm.drain_seconds,
                   "Nodes take no new tasks this long before the time limit (default: a tenth of "
                   "it, from 30 to 600)")
        ->type_name("SECONDS")
        ->check(CLI::Range(0, 1000000))
        ->needs(slurm);
    auto* port = up->add_option("--port", up_.port,
                                "The TCP port to listen on, where it is free (default: any)")
                     ->check(CLI::Range(1024, 65535));
    up->add_option("--local", up_.local_machines, "Make N machines, n1 to nN, on this host")
        ->type_name("N")
        ->check(CLI::Range(1, kMostLocalMachines))
        ->excludes(hosts, rsh, slurm, port);
    command(app_, "down", "Stop your own pool and the tasks that run on it", [this] {
      return tell(leaving_.empty() ? pool_down(own_pool()) : remove_machines(own_pool(), leaving_));
    })->add_option("MACHINE", leaving_, "Only remove these from the pool");
  }

  void add_reports() {
    add_selection(command(app_, "status", "Show each machine's load, problems and remedies",
                          [this] { return show_status(pool(), selection_, as_json_); }),
                  "all");
    command(app_, "top", "Show the pool's loads and tasks, live", [this] {
      return show_top(pool(), once_, as_json_);
    })->add_flag("--once", once_, "Print one picture, as when the output is no terminal");

    CLI::App* acct = command(
        app_, "acct", "List and sum the foreign tasks that this machine has run",
        [this] { return show_accounts(acct_.files.empty() ? pool() : "", acct_, as_json_); });
    acct->add_option("--user", acct_.user, "Only this user's");
    acct->add_option("--machine,--from", acct_.machine, "Only those that came from this machine");
    acct->add_option("--command", acct_.command, "Only this program, by its name or path");
    acct->add_option("--by", acct_.by, "Print a sum for each")
        ->transform(CLI::IsMember({"user", "machine", "command"}, CLI::ignore_case));
    auto* files = acct->add_option("-f,--file", acct_.files, "Read these accounting files instead");
    acct->add_option("--on", acct_.receiver,
                     "Those of this machine, or of any, if LB_DIR is shared with it")
        ->excludes(files);
  }

  void add_control() {
    add_selection(command(app_, "reconfig", "Check the files, and apply them if all are sound",
                          [this] { return tell(reconfigure(pool(), selection_)); }),
                  "all of your own pool; this one at a site");
    for (const auto& [verb, purpose] :
         {std::pair("start", "Start components (default: those of lbrc)"),
          std::pair("stop", "Stop components (default: all)"),
          std::pair("restart", "Stop components and start them again")}) {
      const std::string name = verb;
      CLI::App* each = command(app_, name, purpose,
                               [this, name] { return tell(control(pool(), name, selection_)); });
      add_selection(each, "this one");
      if (name != "stop")
        each->add_option("-f,--file", selection_.file, "The file for lbsm or lbrm");
    }
    CLI::App* drains = command(app_, "drain", "Take no new tasks, and let the running ones finish",
                               [this] { return tell(drain(pool(), selection_.machine, wait_)); });
    drains->add_flag("--wait", wait_, "Return when the last has finished");
    CLI::App* resumes = command(app_, "resume", "Take tasks again",
                                [this] { return tell(resume(pool(), selection_.machine)); });
    for (CLI::App* each : {drains, resumes->alias("undrain")})
      each->add_option("MACHINE,--on", selection_.machine, "The machine (default: this one)")
          ->check(flaw_in_name);
  }

  void add_rules() {
    command(app_, "check", "Check a config file", [this] {
      return selection_.file.empty() ? check_own_files(pool(), as_json_)
                                     : check_file(selection_.file, as_json_);
    })->add_option("FILE", selection_.file, "The file (default: those that this machine goes by)");

    CLI::App* test =
        command(app_, "test", "Tell whether a command would be accepted; run nothing", [this] {
          test_.at_site = at_site_;
          const bool homeless = !at_site_ && remote::pool_folder_from_environment().empty();
          return test_rules(homeless ? std::string(remote::kSitePool) : pool(), test_, as_json_);
        });
    Supposition& supposed = test_.supposition;
    auto* file =
        test->add_option("-f,--file", test_.file, "A receive file (default: this machine's)");
    test->add_option("--on", test_.live_machine, "Ask that machine's running lbrm")->excludes(file);
    test->add_option("--from", supposed.machine, "The sending machine (default: this one)");
    test->add_option("--user", supposed.user, "The sending user (default: you)");
    test->add_option("--time", supposed.time, "The time of day (default: now)")->type_name("HHMM");
    test->add_option("--load", supposed.loads, "A load index, or ntasks (default: as it is now)")
        ->type_name("INDEX=VALUE")
        ->allow_extra_args(false);
    test->add_flag("--auto", test_.automatic, "As if lbsm had placed it, and not LB_ON=NAME");
    test->add_option("COMMAND", test_.command, "After --")->required();
    test->positionals_at_end();
  }

  void add_site() {
    CLI::App& site = *app_.add_subcommand("site", "Make a site's pool, and manage its machines");
    site.require_subcommand(1);
    const auto step = [&](const char* name, const char* purpose,
                          Result (*take)(const SiteOptions&)) {
      return command(site, name, purpose, [this, take] { return tell(take(site_)); });
    };
    CLI::App* create = step("create", "Make the CA here, and enrol this machine", site_create);
    create->add_option("MACHINE", site_.machine, "Its name (default: the host name)");
    create->add_option("--port", site_.port, "Every machine's TCP port")
        ->check(CLI::Range(1024, 65535))
        ->capture_default_str();
    CLI::App* enrol =
        step("enrol", "On the CA: admit a machine, and print its credentials", site_enrol);
    enrol->alias("enroll")->add_option("MACHINE", site_.machine, "Its host name")->required();
    CLI::App* renew = step("renew", "On the CA: give a machine new credentials", site_renew);
    renew->add_option("MACHINE", site_.machine, "The machine (default: this one)");
    for (CLI::App* each : {enrol, renew})
      each->add_option("-o", site_.file, "Write them to this file");
    for (CLI::App* each : {create, enrol, renew}) {
      each->add_option("--days", site_.days, "How long the certificate lasts")
          ->check(CLI::Range(1, 3650))
          ->capture_default_str();
    }
    step("join", "Install credentials on this machine", site_join)
        ->add_option("FILE", site_.file, "The credentials (default: standard input)");
    step("revoke", "On the CA: shut a machine out", site_revoke)
        ->add_option("MACHINE", site_.machine)
        ->required();
    command(site, "list", "List the machines", [this] { return site_list(as_json_); });
  }

  void add_host_step() {
    command(app_, "help", "Print this text, or a command's options", [this] {
      app_.clear();
      std::cout << app_.help();
      return 0;
    });
    CLI::App* host = command(app_, "host", "Do one step here, for the lbc on another host", [this] {
      std::string orders;
      append_all(STDIN_FILENO, orders);
      if (orders.empty()) throw std::runtime_error("the remote shell must pass standard input on");
      const remote::MachineDir dir(folder_, selection_.machine);
      std::cout << wire::encode(node_.empty()
                                    ? run_host_step(dir, step_, wire::decode(orders))
                                    : step_through_agent(dir, node_, step_, wire::decode(orders)));
      return 0;
    });
    host->group("")->add_option("STEP", step_)->required();
    host->add_option("--dir", folder_)->required();
    host->add_option("--machine", selection_.machine)->required();
    host->add_option("--node", node_);
    CLI::App* node = command(app_, "node", "Stay on this node of a Slurm job, for the pool",
                             [this] { return run_node_agent(folder_, up_.slurm.drain_seconds); });
    node->group("")->add_option("--dir", folder_)->required();
    node->add_option("--drain", up_.slurm.drain_seconds);
  }

  CLI::App app_{"Controls your own pool of machines (in $LB_DIR, or ~/.lbsh), or else the site's.",
                "lbc"};
  std::function<int()> action_;
  bool as_json_ = false;
  bool at_site_ = false;
  bool once_ = false;
  bool wait_ = false;
  Selection selection_;
  UpOptions up_;
  AcctOptions acct_;
  TestOptions test_;
  SiteOptions site_;
  std::string step_;
  std::string folder_;
  std::string node_;
  std::vector<std::string> leaving_;
};

}  // namespace

int run_command(std::vector<std::string> words) { return CommandLine().run(std::move(words)); }

// As CLI::App::parse() splits a line.
int run_command(const std::string& line) {
  std::vector<std::string> words =
      CLI::detail::split_up(CLI::detail::find_and_modify(line, "=", CLI::detail::escape_detect));
  std::erase(words, "");
  return run_command(std::move(words));
}

}  // namespace lb::daemons
