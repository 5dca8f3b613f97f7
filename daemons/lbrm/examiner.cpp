#include "daemons/lbrm/examiner.hpp"

#include "base/io.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/policy/hints.hpp"

namespace lb::daemons {
namespace {

using wire::Refusal;

constexpr size_t kTasksPerUserAtSite = 256;
constexpr size_t kTasksOfOwner = 4096;
constexpr size_t kMostUsersInQuery = 256;

}  // namespace

Examiner::Examiner(const Daemon& daemon, TaskRegister& tasks)
    : daemon_(daemon),
      tasks_(tasks),
      owner_(user_name(::geteuid())),
      feed_(daemon.loop, daemon.dir().socket("lblim"), {wire::kReceiveManager, daemon.machine()},
            daemon.machine(), "LOCL", [this](const Loads& loads) {
              load_ = loads.empty() ? std::nullopt : std::optional(loads.begin()->second);
            }) {}

void Examiner::configure() {
  rules_ = daemon_.receive_config();
  try {
    tasks_per_user_ = load_lbrc(daemon_.dir()).tasks_per_user;
  } catch (const ConfigError& error) {
    rules_ = {{}, error.what()};
  }
  if (tasks_per_user_ == 0)
    tasks_per_user_ = daemon_.dir().is_site() ? kTasksPerUserAtSite : kTasksOfOwner;
  rules_.problem.empty() ? log_info("read " + rules_.path)
                         : log_warning(rules_.problem + "; every task is refused");
}

bool Examiner::is_drained() const {
  return ::access(drain_marker(daemon_.dir()).c_str(), F_OK) == 0;
}

std::optional<std::string> Examiner::problem() const {
  return file_problem(rules_, daemon_.receive_config(), "the machine refuses every task");
}

std::optional<Decision> Examiner::closure() const {
  if (!rules_.problem.empty())
    return Decision{Refusal::kHard, "its receive file is unusable: " + rules_.problem, "LBCONFIG"};
  if (!is_drained()) return std::nullopt;
  const std::string why = printable(read_file(drain_marker(daemon_.dir())).value_or(""));
  return Decision{Refusal::kHard, why.empty() ? "its owner has drained it" : why, "drain"};
}

Circumstances Examiner::circumstances(const Sender& sender, const std::string& directory) {
  Circumstances now = present_circumstances(sender.machine, sender.user, directory);
  now.load = load_;
  now.remote_tasks = [this] { return tasks_.count(); };
  now.needs_account = daemon_.dir().is_site();
  return now;
}

Decision Examiner::decide(const Sender& sender, const wire::Request& request,
                          const wire::TaskRequest& task, const Supposition& supposition) {
  if (auto closed = closure()) return *closed;
  const bool personal = !daemon_.dir().is_site();
  if (personal && sender.user != owner_)
    return {Refusal::kHard, "this pool serves only its owner, " + owner_, "owner"};
  Circumstances now = circumstances(sender, request.directory ? request.directory->path : "/");
  suppose(supposition, now);
  Decision decision = judge(rules_.config, now, task);
  if (decision.refusal) return decision;
  if (personal && !decision.shared_account.empty()) {
    return {Refusal::kHard, "only a site's lbrm can run a task as " + decision.shared_account,
            "ACCOUNT", rules_.config.group_for(now.machine)->shared_account->place};
  }
  if (tasks_.has_as_many_as(now.user, tasks_per_user_)) {
    return {Refusal::kSoft,
            in_quotes(now.user) + " has reached its limit of " + std::to_string(tasks_per_user_) +
                " tasks there (MAXTASKS)",
            "MAXTASKS"};
  }
  return decision;
}

void Examiner::answer_test(const Sender& sender, const wire::Message& query, wire::Message& reply) {
  const Supposition supposition = read_supposition(query);
  const bool of_others = (!supposition.user.empty() && supposition.user != sender.user) ||
                         (!supposition.machine.empty() && supposition.machine != sender.machine);
  if (of_others && daemon_.dir().is_site() && sender.uid != 0)
    throw wire::Error("only that machine's root may ask on behalf of another user or machine");
  const wire::Request request = wire::read_request(query);
  write_decision(reply, decide(sender, request, request.tasks[0], supposition));
}

void Examiner::answer_hints(const Sender& sender, const wire::Message& query,
                            wire::Message& reply) {
  const auto closed = closure();
  Hints hints = closed ? Hints{closed->why} : hints_for(rules_.config, sender.machine, own_program);
  hints.utc_offset = utc_offset_minutes();
  const wire::Section& asked = query.require("HINT");
  if (asked.lines.size() > kMostUsersInQuery) throw wire::Error("HINT names too many users");
  wire::Section& answer = reply.add("HINT", hints.stamp());
  for (const wire::Line& line :
       hints.closed.empty() ? asked.lines : std::span<const wire::Line>()) {
    const Decision decision =
        judge_user(rules_.config, circumstances({sender.machine, line.word(0)}, "/"));
    if (decision.refusal) answer.add(line.word(0), decision.why + " (" + decision.rule + ')');
  }
  if (asked.head != answer.head) write_hints(reply, hints);
}

}  // namespace lb::daemons
