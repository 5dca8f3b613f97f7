// The calls that ask this machine's daemons.
#include <cstdlib>

#include "base/paths.hpp"
#include "remote/client/command.hpp"
#include "remote/files/witness.hpp"
#include "remote/liblb/boundary.hpp"
#include "remote/liblb/lb.h"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/channel.hpp"
#include "remote/wire/query.hpp"

using namespace lb;
using namespace lb::library;
using remote::MachineDir;

struct lb_query {
  wire::Query query;
  std::vector<wire::Placement> placements;
};

namespace {

constexpr char kHere[] = "local";
constexpr std::chrono::seconds kPatience{5};

// Asks one question of one daemon.
class Enquiry {
 public:
  Enquiry(std::string daemon, std::string_view component)
      : daemon_(std::move(daemon)),
        dir_(serving_pool()),
        message_({wire::kUser, dir_.machine()}, {component, dir_.machine()}) {}

  wire::Message& message() { return message_; }

  wire::Message answer() const {
    wire::Channel channel(wire::connect_to(dir_.socket(daemon_), kPatience));
    if (!channel.is_open()) throw Failure{ENOTCONN, daemon_ + " is not running"};
    channel.send(message_, kPatience);
    auto reply = channel.receive(kPatience);
    if (!reply) throw Failure{ETIMEDOUT, daemon_ + " does not answer"};
    const wire::Section* error = reply->find("EROR");
    if (error == nullptr) return std::move(*reply);
    const std::string& kind = error->head.word(0);
    throw Failure{kind == wire::kForbidden   ? EACCES
                  : kind == wire::kUnreached ? EHOSTUNREACH
                                             : EINVAL,
                  wire::error_text(*error)};
  }

 private:
  static MachineDir serving_pool() {
    if (auto dir = MachineDir::serving(remote::pool_folder_from_environment())) return *dir;
    throw Failure{ENOTCONN, "there is no pool; start one with 'lbc up'"};
  }

  std::string daemon_;
  MachineDir dir_;
  wire::Message message_;
};

planner::Task task_for(char* const argv[]) {
  remote::Command command{.argv = words_of(argv)};
  const std::string& name = command.argv[0];
  const char* search_path = std::getenv("PATH");
  command.program =
      contains(name, '/')
          ? name
          : find_program(name, search_path != nullptr ? search_path : "/bin:/usr/bin").value_or("");
  if (command.program.empty()) throw Failure{ENOENT, printable(name) + ": not found"};
  return remote::task_of(command, real_path(".").value_or("/"), "");
}

size_t task_number(const lb_query* query, int task) {
  require(query != nullptr, "there is no query");
  require(task >= 0 && task < std::ssize(query->query.graph.tasks), "the query has no such task");
  return task;
}

std::string machine_named(const char* machine) {
  require(machine != nullptr && remote::is_machine_name(lower_case(machine)),
          "that is no machine's name");
  return lower_case(machine) == kHere ? std::string(wire::kLocal) : lower_case(machine);
}

int add_edge(lb_query* query, std::vector<planner::Edge> planner::TaskGraph::*edges, int from,
             int to) {
  return guarded(-1, [&] {
    const planner::Edge edge(task_number(query, from), task_number(query, to));
    require(from != to, "the two tasks must differ");
    (query->query.graph.*edges).push_back(edge);
    return 0;
  });
}

const wire::Placement& placement_of(const lb_query* query, int task) {
  const size_t number = task_number(query, task);
  const auto found = std::ranges::find(query->placements, number, &wire::Placement::task);
  if (found == query->placements.end()) throw Failure{ENODATA, "that task has not been placed"};
  return *found;
}

// From "MACHINE INDEX:VALUE ...".
lb_load load_in(const wire::Line& line) {
  constexpr std::pair<std::string_view, double lb_load::*> kIndices[] = {
      {"LA1:", &lb_load::la1},
      {"nusers:", &lb_load::nusers},
      {"freemem:", &lb_load::freemem},
      {"ncpus:", &lb_load::ncpus},
      {"busy:", &lb_load::busy}};
  lb_load load{};
  line.word(0).copy(load.machine, sizeof load.machine - 1);
  for (const std::string& word : line.words_from(1)) {
    for (const auto& [label, index] : kIndices) {
      if (word.starts_with(label))
        load.*index = to_number<double>(word.substr(label.size())).value_or(0);
    }
  }
  return load;
}

}  // namespace

lb_query* lb_query_new() {
  return guarded<lb_query*>(nullptr, [] { return new lb_query{{.job = remote::random_name()}}; });
}

void lb_query_free(lb_query* query) { delete query; }

int lb_query_task(lb_query* query, char* const argv[], int flags) {
  return guarded(-1, [&] {
    require(query != nullptr, "there is no query");
    require((flags & ~(LB_ANY | LB_LATER)) == 0, "the flags are LB_ANY and LB_LATER");
    planner::Task task = task_for(argv);
    task.anywhere = (flags & LB_ANY) != 0;
    task.later = (flags & LB_LATER) != 0;
    query->query.graph.tasks.push_back(std::move(task));
    return static_cast<int>(query->query.graph.tasks.size()) - 1;
  });
}

int lb_query_placed(lb_query* query, int task, const char* machine) {
  return guarded(-1, [&] {
    const size_t number = task_number(query, task);
    query->query.graph.tasks[number].machine = machine_named(machine);
    query->query.graph.tasks[number].later = false;
    return 0;
  });
}

int lb_query_communicates(lb_query* query, int one, int other) {
  return add_edge(query, &planner::TaskGraph::communication, one, other);
}

int lb_query_depends(lb_query* query, int first, int then) {
  return add_edge(query, &planner::TaskGraph::dependencies, first, then);
}

int lb_query_refused(lb_query* query, int task, const char* machine) {
  return guarded(-1, [&] {
    const wire::RefusedSend refusal{task_number(query, task), machine_named(machine)};
    query->query.refusals.push_back(refusal);
    return 0;
  });
}

int lb_ask_lbsm(lb_query* query) {
  return guarded(-1, [&] {
    task_number(query, 0);
    query->placements.clear();
    query->query.directory = real_path(".").value_or("");
    Enquiry enquiry("lbsm", wire::kSendManager);
    wire::write_query(enquiry.message(), query->query);
    query->placements = wire::read_placements(enquiry.answer());
    // The LBSM is only told of a task that cannot leave, such as cc -march=native.
    for (size_t task = 0; task < query->query.graph.tasks.size(); ++task) {
      if (query->query.graph.tasks[task].machine == wire::kLocal)
        query->placements.push_back({task, "", "it is bound to this machine"});
    }
    return 0;
  });
}

const char* lb_query_machine(const lb_query* query, int task) {
  return guarded<const char*>(nullptr, [&] {
    const std::string& machine = placement_of(query, task).machine;
    return machine.empty() ? kHere : machine.c_str();
  });
}

const char* lb_query_reason(const lb_query* query, int task) {
  return guarded<const char*>(nullptr, [&] { return placement_of(query, task).reason.c_str(); });
}

int lb_ask_lim(const char* machine, lb_load* loads, int capacity) {
  return guarded(-1, [&] {
    require(capacity == 0 || (capacity > 0 && loads != nullptr), "there is no room for loads");
    const std::string name = machine != nullptr ? machine_named(machine) : "";
    const char* keyword = name.empty() ? "ALLx" : name == wire::kLocal ? "LOCL" : "MACH";
    Enquiry enquiry("lblim", wire::kLoadManager);
    wire::Section& question = enquiry.message().add(keyword);
    if (question.keyword == "MACH") question.head.add(name);
    const wire::Message reply = enquiry.answer();
    const auto lines = reply.lines(keyword);
    for (int i = 0; i < capacity && i < std::ssize(lines); ++i) loads[i] = load_in(lines[i]);
    return static_cast<int>(lines.size());
  });
}

int lb_ask_tim(char* const argv[], lb_cost* cost) {
  return guarded(-1, [&] {
    require(cost != nullptr, "there is no room for the cost");
    *cost = {};
    Enquiry enquiry("lbtim", wire::kTaskManager);
    wire::write_query(enquiry.message(), {{{task_for(argv)}}});
    const wire::Message reply = enquiry.answer();
    const auto lines = reply.lines("INFO");
    if (lines.empty() || lines[0].word(1) == "NONE") return LB_UNKNOWN;
    *cost = {lines[0].number<double>(2) / 1e6, lines[0].number<double>(3) / 1e6,
             lines[0].number<double>(4)};
    return lines[0].word(1) == "EXCT" ? LB_EXACT : LB_APPROXIMATE;
  });
}
