// lbc status.
#include <fmt/core.h>

#include "daemons/lbc/findings.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"

namespace lb::daemons {
namespace {

std::string state_of(const MachineReport& report, const std::string& component) {
  const auto found = report.components.find(component);
  return found != report.components.end() ? found->second : "unknown";
}

std::string running_components(const MachineReport& report) {
  std::vector<std::string> names;
  for (const auto& [name, state] : report.components) {
    if (state == "running") names.push_back(name);
  }
  return join_words(names);
}

void print_machines(const std::vector<MachineReport>& reports) {
  Table table({"MACHINE", "STATE", ">CPUS", ">BUSY", ">LA1", ">TASKS", "DAEMONS"});
  for (const MachineReport& report : reports) {
    if (const auto& load = report.load) {
      table.add({report.name, report.state(), fmt::format("{:g}", load->ncpus),
                 fmt::format("{:.2f}", load->busy), fmt::format("{:.2f}", load->la1),
                 std::to_string(report.tasks), running_components(report)});
    } else {
      table.add({report.name, report.state()});
    }
  }
  fmt::print("{}", table.text());
  const auto witness =
      std::ranges::find_if(reports, [](const auto& each) { return each.ring.has_value(); });
  if (witness != reports.end()) {
    const RingReport& ring = *witness->ring;
    fmt::print(
        "On the {} ring, {} counts {} machines, with a mean of {:.3f} of {:.3g} CPUs busy.\n",
        printable(ring.scheme), witness->name, ring.machines, ring.mean.busy, ring.mean.ncpus);
  }
  Findings problems;
  for (const MachineReport& report : reports) {
    for (const std::string& problem : report.problems) problems.add(report.name, problem);
  }
  std::vector<std::string> lines;
  problems.append_to(lines);
  for (const std::string& line : lines) fmt::print("{}\n", as_utf8(printable(line)));
  for (const MachineReport& report : reports) {
    if (report.drained) {
      fmt::print("{0}: it takes no new tasks until 'lbc resume {0}'{1}\n", report.name,
                 report.in_slurm ? "; a node drains itself before its job's time limit" : "");
    }
    if (report.waiting > 0)
      fmt::print("{}: commands that wait for a free CPU: {}\n", report.name, report.waiting);
  }
}

void print_components(const std::vector<MachineReport>& reports,
                      const std::vector<std::string>& components) {
  Table table({"MACHINE", "COMPONENT", "STATE"});
  for (const MachineReport& report : reports) {
    for (const std::string& name : components)
      table.add({report.name, name, state_of(report, name)});
  }
  fmt::print("{}", table.text());
}

}  // namespace

int show_status(const std::string& pool, const Selection& selection, bool as_json) {
  Roster roster = load_roster(pool).value_or(Roster());
  if (!selection.machine.empty() && !roster.members.empty())
    roster.members = {member_named(roster, selection.machine)};
  const std::vector<MachineReport> reports = gather_reports(pool, roster, Detail::kProblems);
  if (as_json) {
    print_json(reports, Detail::kProblems);
  } else if (reports.empty() && pool == remote::kSitePool) {
    fmt::print("This host is in no site's pool. See 'lbc site --help'.\n");
  } else if (reports.empty()) {
    fmt::print("No pool is up in {}. Start one with 'lbc up HOST...' or 'lbc up --local N'.\n",
               printable(pool));
  } else if (selection.components.empty()) {
    print_machines(reports);
  } else {
    print_components(reports, selection.components);
  }
  const auto sound = [&](const MachineReport& report) {
    if (selection.components.empty()) return report.problems.empty();
    return std::ranges::all_of(selection.components, [&](const std::string& name) {
      return state_of(report, name) == "running" || state_of(report, name) == "off";
    });
  };
  return !reports.empty() && std::ranges::all_of(reports, sound) ? 0 : 1;
}

}  // namespace lb::daemons
