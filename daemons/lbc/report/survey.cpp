// Asks every machine's lblim and lbrm how they are.
#include <fmt/core.h>

#include <ctime>

#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/lbc/agent/enquiry.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using Reply = std::optional<wire::Message>;

class Survey {
 public:
  Survey(const std::string& pool, const Member& member, Detail detail)
      : here_(MachineDir::of_this_host(pool)), member_(member), detail_(detail) {
    if (!here_) return;
    const bool in_full = detail == Detail::kProblems;
    loads_ = ask("lblim", wire::kLoadManager, in_full ? "STAT" : "");
    tasks_ = ask("lbrm", wire::kReceiveManager, in_full ? "STAT" : "LIST");
    if (in_full && is_here()) queue_ = ask("lbsm", wire::kSendManager, "STAT");
  }

  MachineReport finish(wire::Clock::time_point deadline) {
    const auto left = [&] {
      return std::chrono::ceil<wire::Milliseconds>(deadline - wire::Clock::now());
    };
    report_.name = member_.name;
    report_.in_slurm = member_.in_slurm;
    try {
      read_loads_reply(loads_.receive(left()));
      read_tasks_reply(tasks_.receive(left()));
      const Reply queue = queue_.receive(std::min(left(), wire::Milliseconds(500)));
      report_.waiting = to_number<size_t>(queue ? queue->value("QUEU") : "").value_or(0);
    } catch (const wire::Error& error) {
      report_.problems.push_back(std::string("its answer makes no sense: ") + error.what());
    }
    check_certificate();
    return std::move(report_);
  }

 private:
  bool is_here() const { return here_ && here_->machine() == member_.name; }

  wire::Channel ask(std::string_view daemon, std::string_view component, std::string_view keyword) {
    wire::Message query({wire::kUser, here_->machine()}, {component, member_.name});
    query.add("LOCL");
    if (!keyword.empty()) query.add(keyword);
    return send_enquiry(here_->socket(is_here() ? daemon : "lbnet"), query);
  }

  std::string remedy(const std::string& what) const {
    if (member_.in_slurm) return "; if its Slurm job has ended, 'lbc up --slurm N' gets another";
    return here_ && here_->is_site() ? "; run 'lbc start' as root on " + what
                                     : "; 'lbc up' starts what is missing";
  }

  // A machine that does not know us hangs up without a word.
  std::string explained(const std::string& error) const {
    constexpr std::string_view kHangUps[] = {"unexpected eof", "reset by peer", "revoked"};
    if (std::ranges::none_of(kHangUps,
                             [&](auto words) { return error.find(words) != std::string::npos; }))
      return error + remedy(member_.name);
    return error + (here_ && here_->is_site()
                        ? "; if one of the two has been revoked, run 'lbc site enrol' on the CA"
                        : "; this host may have been removed from the pool" + remedy(member_.name));
  }

  void note_component(const std::string& name, const std::string& state) {
    report_.components[name] = state;
    if (state == "stopped")
      report_.problems.push_back(name + " is not running" + remedy(member_.name));
  }

  void read_loads_reply(const Reply& reply) {
    const wire::Section* error = reply ? reply->find("EROR") : nullptr;
    if (reply && error == nullptr) {
      report_.load = read_loads(*reply)[member_.name];
      if (const wire::Section* status = reply->find("STAT")) {
        report_.tasks = status->head.number<size_t>(0);
        for (const wire::Line& line : status->lines) report_.problems.push_back(line.word(0));
      }
      if (const wire::Section* ring = reply->find("RING"); ring && !reply->lines("MEAN").empty()) {
        report_.ring = {
            ring->head.word(0), ring->head.number<uint64_t>(1), ring->head.number<uint64_t>(2),
            reply->require("MEAN").head.number<size_t>(0), read_load(reply->lines("MEAN")[0])};
      }
      for (const wire::Line& line : reply->lines("PART"))
        note_component(line.word(0), line.word(1));
    } else if (error != nullptr) {
      report_.problems.push_back(explained(wire::error_text(*error)));
    } else if (loads_.is_open()) {
      report_.problems.emplace_back("it does not answer; see whether it is overloaded or stopped");
    } else if (is_here()) {
      for (const std::string_view name : kDaemons)
        note_component(std::string(name), component_state(*here_, name));
      if (std::ranges::none_of(report_.components,
                               [](const auto& each) { return each.second == "running"; }))
        report_.problems = {"no daemon is running, so commands stay here" + remedy(member_.name)};
    } else if (!here_) {
      report_.problems.emplace_back(
          "it cannot be asked from this host, which is not in the pool; 'lbc up' would add it");
    } else {
      report_.problems.push_back("it cannot be asked while lbnet is not running on this host" +
                                 remedy("this host"));
    }
  }

  void read_tasks_reply(const Reply& reply) {
    if (!reply && tasks_.is_open() && report_.load)
      report_.problems.emplace_back("its lbrm does not answer; try 'lbc restart lbrm' there");
    if (!reply || reply->find("EROR") != nullptr) return;
    if (detail_ == Detail::kProblems) {
      const wire::Section& status = reply->require("STAT");
      report_.tasks = status.head.number<size_t>(0);
      report_.drained = status.head.flag(1);
      report_.refusals = status.head.number<size_t>(2);
      for (const wire::Line& line : status.lines) report_.problems.push_back(line.word(0));
      return;
    }
    const wire::Section& list = reply->require("LIST");
    report_.drained = list.head.flag(0);
    report_.tasks = list.lines.size();
    for (const wire::Line& line : list.lines) {
      report_.running.push_back(
          {line.number<int64_t>(0), line.word(1), line.word(2), line.words_from(3)});
    }
  }

  void check_certificate() {
    constexpr int64_t kNotice = int64_t{30} * 24 * 60 * 60;
    const int64_t left = member_.expires - std::time(nullptr);
    if (member_.expires == 0 || left > kNotice) return;
    report_.problems.push_back(fmt::format("its certificate {} on {}; run 'lbc site renew {}'",
                                           left < 0 ? "expired" : "expires",
                                           date_text(member_.expires, "%F"), member_.name));
  }

  std::optional<MachineDir> here_;
  const Member& member_;
  Detail detail_;
  wire::Channel loads_;
  wire::Channel tasks_;
  wire::Channel queue_;
  MachineReport report_;
};

}  // namespace

std::vector<MachineReport> gather_reports(const std::string& pool, const Roster& roster,
                                          Detail detail) {
  std::vector<Survey> surveys;
  surveys.reserve(roster.members.size());
  for (const Member& member : roster.members) surveys.emplace_back(pool, member, detail);
  const auto deadline = wire::Clock::now() + kEnquiryPatience;
  std::vector<MachineReport> reports;
  reports.reserve(surveys.size());
  for (Survey& survey : surveys) reports.push_back(survey.finish(deadline));
  return reports;
}

}  // namespace lb::daemons
