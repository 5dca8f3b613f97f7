#include "remote/wire/request.hpp"

#include <set>

namespace lb::wire {
namespace {

using planner::PipePlan;

constexpr size_t kMostTasks = 256;
constexpr std::string_view kNeedNames[] = {"same", "copy", "absent", "exists"};

Line claim_line(const FileClaim& claim) {
  Line line = Line::of(claim.path, kNeedNames[static_cast<size_t>(claim.need)], claim.device,
                       claim.inode, claim.with_mounts, claim.digest);
  if (claim.needed_rights == 0) return line;
  line.add(claim.needed_rights);
  line.add(claim.rights);
  return line;
}

FileClaim read_claim(const Line& line, size_t first) {
  const bool has_rights = line.size() > first + 6;
  return {line.choice<FileClaim::Need>(first + 1, kNeedNames),
          line.word(first),
          line.number<uint64_t>(first + 2),
          line.number<uint64_t>(first + 3),
          line.flag(first + 4),
          line.word(first + 5),
          has_rights ? line.number<int>(first + 6) : 0,
          has_rights ? line.number<int>(first + 7) : 0};
}

Line pipe_line(const PipePlan& pipe) {
  if (pipe.kind == PipePlan::Kind::kLocal) return Line::of("LOCL", pipe.task, pipe.reader);
  return Line::of("NLCL", pipe.kind == PipePlan::Kind::kSource ? "SORC" : "SINK", pipe.task,
                  pipe.machine, pipe.rendezvous);
}

PipePlan read_pipe(const Line& line) {
  constexpr std::string_view kEnds[] = {"SORC", "SINK"};
  if (line.word(0) == "LOCL") {
    return {PipePlan::Kind::kLocal, line.number<size_t>(1), line.number<size_t>(2)};
  }
  if (line.word(0) != "NLCL") throw Error("a line of UPIP begins with LOCL or NLCL");
  return {line.choice<int>(1, kEnds) == 0 ? PipePlan::Kind::kSource : PipePlan::Kind::kSink,
          line.number<size_t>(2), 0, lower_case(line.word(3)), line.word(4)};
}

TaskRequest& task_numbered(Request& request, size_t number) {
  const auto found = std::ranges::find(request.tasks, number, &TaskRequest::number);
  if (found == request.tasks.end()) throw Error("there is no task " + std::to_string(number));
  return *found;
}

void read_tasks(const Message& message, Request& request) {
  const std::vector<Line>& list = message.require("EXEC").lines;
  if (list.empty() || list.size() > kMostTasks) {
    throw Error("EXEC lists between 1 and " + std::to_string(kMostTasks) + " tasks");
  }
  std::set<size_t> numbers;
  for (const Line& line : list) {
    request.tasks.push_back({line.number<size_t>(0), line.word(1), line.words_from(1)});
    if (!numbers.insert(request.tasks.back().number).second) {
      throw Error("task " + line.word(0) + " appears twice");
    }
  }
}

void check_pipes(Request& request) {
  std::set<size_t> writers;
  std::set<size_t> readers;
  const auto take = [&](std::set<size_t>& ends, size_t task) {
    if (!ends.insert(task_numbered(request, task).number).second) {
      throw Error("task " + std::to_string(task) + " has two pipes on one side");
    }
  };
  for (const PipePlan& pipe : request.pipes) {
    take(pipe.kind == PipePlan::Kind::kSink ? readers : writers, pipe.task);
    if (pipe.kind == PipePlan::Kind::kLocal) take(readers, pipe.reader);
  }
}

// The kernel would cut a word at a null byte, and run something other than what was judged.
void check_words(const TaskRequest& task) {
  const auto has_null = [](const std::string& word) {
    return word.find('\0') != std::string::npos;
  };
  if (has_null(task.program) || std::ranges::any_of(task.argv, has_null) ||
      std::ranges::any_of(task.environment, has_null)) {
    throw Error("task " + std::to_string(task.number) + " has a null byte in a word");
  }
}

}  // namespace

void write_request(Message& message, const Request& request) {
  Section& list = message.add("EXEC");
  for (const PipePlan& pipe : request.pipes)
    message.section("UPIP").lines.push_back(pipe_line(pipe));
  for (const TaskRequest& task : request.tasks) {
    list.add(task.number, task.program, std::span(task.argv).subspan(1));
    message.section("NAME").add(task.number, task.argv[0]);
    message.section("ENVx").add(task.number, task.environment);
    if (task.pinned) message.section("PINx").add(task.number);
    if (!task.system.empty()) message.section("SYST").add(task.number, task.system);
    for (const FileClaim& claim : task.claims) {
      message.section("FILE").add(task.number, claim_line(claim).words_from(0));
    }
  }
  message.add("JOBx", request.job);
  message.add("KERN", request.kernel);
  if (request.directory) message.add("CWDx").head = claim_line(*request.directory);
  if (request.hold) message.add("HOLD");
}

Request read_request(const Message& message) {
  Request request{message.value("JOBx"), message.value("KERN")};
  request.hold = message.find("HOLD") != nullptr;
  if (const Section* directory = message.find("CWDx"))
    request.directory = read_claim(directory->head, 0);
  read_tasks(message, request);
  for (const Line& line : message.lines("UPIP")) request.pipes.push_back(read_pipe(line));
  check_pipes(request);

  const auto task = [&](const Line& line) -> auto& {
    return task_numbered(request, line.number<size_t>(0));
  };
  for (const Line& line : message.lines("NAME")) task(line).argv[0] = line.word(1);
  for (const Line& line : message.lines("ENVx")) task(line).environment = line.words_from(1);
  for (const Line& line : message.lines("PINx")) task(line).pinned = true;
  for (const Line& line : message.lines("SYST")) task(line).system = line.word(1);
  for (const Line& line : message.lines("FILE")) task(line).claims.push_back(read_claim(line, 1));
  std::ranges::for_each(request.tasks, check_words);
  return request;
}

void write_verdicts(Message& message, std::span<const Verdict> verdicts) {
  Section& list = message.add("ACPT");
  for (const Verdict& verdict : verdicts) {
    if (verdict.refusal) {
      list.add(verdict.task, "RFUS", kRefusalNames[static_cast<size_t>(*verdict.refusal)],
               prose(verdict.reason).words_from(0));
    } else {
      list.add(verdict.task, "ACPT");
    }
  }
}

std::vector<Verdict> read_verdicts(const Message& message) {
  std::vector<Verdict> verdicts;
  for (const Line& line : message.require("ACPT").lines) {
    Verdict& verdict = verdicts.emplace_back(Verdict{line.number<size_t>(0)});
    if (line.word(1) == "ACPT") continue;
    verdict.refusal = line.choice<Refusal>(2, kRefusalNames);
    verdict.reason = printable(join_words(line.words_from(3)));
  }
  if (verdicts.empty()) throw Error("ACPT lists no task");
  return verdicts;
}

bool settle(std::span<Verdict> verdicts) {
  const auto refused =
      std::ranges::find_if(verdicts, [](const Verdict& v) { return v.refusal.has_value(); });
  if (refused == verdicts.end()) return true;
  for (Verdict& verdict : verdicts) {
    if (verdict.refusal) continue;
    verdict.refusal = Refusal::kCompanion;
    verdict.reason = "acceptable, but task " + std::to_string(refused->task) + " was refused";
  }
  return false;
}

std::vector<Verdict> refuse_all(const Request& request, Refusal kind, const std::string& reason) {
  std::vector<Verdict> verdicts;
  for (const TaskRequest& task : request.tasks) verdicts.push_back({task.number, kind, reason});
  return verdicts;
}

std::string join_name(const std::string& job, size_t task) {
  return job + ".task" + std::to_string(task);
}

}  // namespace lb::wire
