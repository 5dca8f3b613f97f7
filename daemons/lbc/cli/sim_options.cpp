#include "daemons/lbc/cli/sim_options.hpp"

#include <CLI/CLI.hpp>

#include "daemons/lbc/sim/sim.hpp"

namespace lb::daemons {
namespace {

constexpr const char* kExample = R"(FILE describes a pool and its workload, like this:
  MACHINE a b cpus=1
  MACHINE fast count=2 cpus=4 speed=1.5 group=far
  NETWORK between latency=0.01 bandwidth=10e6
  OWNER b busy=2 start=10 end=60
  TASKS 400 cpu=exp:2 every=0.1-0.3 bytes=1e6 from=a)";

CLI::Validator one_of(std::span<const std::string_view> names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case);
}

// CLI11 would read "-1" as the largest number, and "010" as 8.
CLI::Option* add_count(CLI::App& command, const std::string& name, uint64_t& value,
                       const std::string& purpose) {
  const auto read = [name, &value](const std::string& text) {
    const auto number = to_number<uint64_t>(text);
    if (!number) throw CLI::ValidationError(name, in_quotes(text) + " is not a whole number");
    value = *number;
  };
  return command.add_option_function<std::string>(name, read, purpose)->type_name("N");
}

}  // namespace

void add_sim_command(CLI::App& parent, const bool& as_json, std::function<int()>& action) {
  const auto options = std::make_shared<SimOptions>();
  CLI::App& sim = *parent.add_subcommand("sim", "Compare placement policies in a simulation");
  sim.require_subcommand(0, 1)->footer(kExample);
  auto* file = sim.add_option("FILE", options->file, "The pool and workload; - for standard input");
  auto* replay = sim.add_option("--replay", options->replays, "Add the tasks of an accounting file")
                     ->type_name("FILE")
                     ->allow_extra_args(false);
  auto* policies = sim.add_option("--policy", options->policies, "Those to compare (default: all)")
                       ->delimiter(',')
                       ->allow_extra_args(false)
                       ->transform(one_of(kPolicyNames));
  add_count(sim, "--seed", options->seed, "Of all that is left to chance (default: 1)");
  auto* svg = sim.add_option("--svg", options->svg, "Write a plot to this file")->type_name("FILE");

  CLI::App& choose = *sim.add_subcommand("choose", "Show which machine a policy gives one task");
  choose.footer("")->excludes(file)->excludes(replay)->excludes(policies)->excludes(svg);
  choose.add_option("--policy", options->policy, "The policy (default: default)")
      ->transform(one_of(kPolicyNames));
  choose.add_option("--cpu", options->percentages, "The percentage of each machine's CPU in use")
      ->type_name("P,P,...")
      ->required();

  CLI::App& aggregate = *sim.add_subcommand("aggregate", "Run one round of load aggregation");
  aggregate.footer("")->excludes(file)->excludes(replay)->excludes(policies);
  aggregate.add_option("--scheme", options->scheme, "The scheme (default: symmetric)")
      ->transform(one_of(kSchemeNames));
  add_count(aggregate, "--bits", options->bits, "The ring has 2^N places (default: 16)");
  add_count(aggregate, "--nodes", options->nodes, "How many of them are taken")->required();
  aggregate.add_option("--churn", options->churn, "How many nodes are replaced during the round")
      ->type_name("PERCENT");

  sim.callback([options, &as_json, &action, &choose, &aggregate] {
    const auto show = choose ? show_choice : aggregate ? show_aggregation : show_comparison;
    action = [options, &as_json, show] {
      show(*options, as_json);
      return 0;
    };
  });
}

}  // namespace lb::daemons
