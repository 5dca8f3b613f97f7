// lbc status: asks every machine's lblim.
#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "daemons/common/presence.hpp"
#include "daemons/config/load.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/enquiry.hpp"

namespace lb::daemons {
namespace {

struct Report {
  std::string machine;
  std::optional<Load> load;
  size_t tasks = 0;
  std::vector<std::string> problems;

  const char* state() const { return !load ? "down" : problems.empty() ? "up" : "faulty"; }
};

Report read_report(const std::string& machine, const std::optional<wire::Message>& reply) {
  if (!reply) return {machine, {}, 0, {"it does not answer"}};
  if (const wire::Section* error = reply->find("EROR"))
    return {machine, {}, 0, {wire::error_text(*error) + "; 'lbc up' starts what is missing"}};
  Report report{machine, read_loads(*reply)[machine],
                reply->require("STAT").head.number<size_t>(0)};
  for (const wire::Line& line : reply->lines("STAT")) report.problems.push_back(line.word(0));
  return report;
}

std::vector<Report> gather_reports(const std::string& pool, const Roster& roster) {
  const auto here = remote::MachineDir::of_this_host(pool);
  std::vector<wire::Channel> enquiries;
  for (const Member& member : roster.members) {
    enquiries.push_back(
        here ? send_enquiry(here->socket(member.name == here->machine() ? "lblim" : "lbnet"),
                            status_query(*here, wire::kLoadManager, member.name))
             : wire::Channel());
  }
  const auto deadline = wire::Clock::now() + kEnquiryPatience;
  std::vector<Report> reports;
  for (size_t i = 0; i < enquiries.size(); ++i) {
    const auto left = std::chrono::ceil<wire::Milliseconds>(deadline - wire::Clock::now());
    Report& report =
        reports.emplace_back(read_report(roster.members[i].name, enquiries[i].receive(left)));
    if (enquiries[i].is_open()) continue;
    report.problems = {"it cannot be asked while the pool is down on this host; run 'lbc up'"};
    if (here && here->machine() == report.machine) report.problems = machine_problems(*here);
  }
  return reports;
}

// JSON must be UTF-8, and a file's name or text need not be.
std::string ascii_only(std::string_view text) {
  std::string ascii;
  for (const unsigned char c : text)
    ascii += c < 0x80 ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  return ascii;
}

void print_json(const std::vector<Report>& reports) {
  boost::json::array machines;
  for (const Report& report : reports) {
    boost::json::array problems;
    for (const std::string& problem : report.problems) problems.emplace_back(ascii_only(problem));
    boost::json::object entry{{"name", report.machine},
                              {"state", report.state()},
                              {"tasks", report.tasks},
                              {"load", nullptr}};
    if (const auto& load = report.load) {
      entry["load"] = {{"LA1", load->la1},
                       {"nusers", load->nusers},
                       {"freemem", load->freemem},
                       {"ncpus", load->ncpus},
                       {"busy", load->busy}};
    }
    entry["problems"] = std::move(problems);
    machines.push_back(std::move(entry));
  }
  fmt::print("{}\n",
             boost::json::serialize(boost::json::object{{"machines", std::move(machines)}}));
}

void print_table(const std::vector<Report>& reports) {
  size_t width = std::string_view("MACHINE").size();
  for (const Report& report : reports) width = std::max(width, report.machine.size());
  fmt::print("{:{}}  {:6}  {:>5}  {:>5}  {:>6}  {:>5}\n", "MACHINE", width, "STATE", "CPUS", "BUSY",
             "LA1", "TASKS");
  for (const Report& report : reports) {
    fmt::print("{:{}}  {:{}}", report.machine, width, report.state(), report.load ? 6 : 1);
    if (const auto& load = report.load)
      fmt::print("  {:5g}  {:5.2f}  {:6.2f}  {:5}", load->ncpus, load->busy, load->la1,
                 report.tasks);
    fmt::print("\n");
  }
  for (const Report& report : reports) {
    for (const std::string& problem : report.problems)
      fmt::print("{}: {}\n", report.machine, printable(problem));
  }
}

}  // namespace

int pool_status(const std::string& pool, bool as_json) {
  const std::vector<Report> reports = gather_reports(pool, load_roster(pool).value_or(Roster()));
  if (as_json) {
    print_json(reports);
  } else if (reports.empty()) {
    fmt::print("No pool is up in {}. Start one with 'lbc up'.\n", printable(pool));
  } else {
    print_table(reports);
  }
  const auto sound = [](const Report& report) { return report.problems.empty(); };
  return !reports.empty() && std::ranges::all_of(reports, sound) ? 0 : 1;
}

}  // namespace lb::daemons
