#include "daemons/lbc/slurm/nodes.hpp"

#include <poll.h>

#include <csignal>
#include <cstdlib>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/reach/remote_shell.hpp"
#include "daemons/lbc/slurm/job.hpp"
#include "remote/files/witness.hpp"

namespace lb::daemons {
namespace {

using std::chrono::seconds;
using Milliseconds = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

volatile std::sig_atomic_t interruption = 0;

// While it lives, a signal that would end lbc is only noted, so that no job is left in the queue.
class InterruptionGuard {
 public:
  InterruptionGuard() {
    interruption = 0;
    for (auto& [signal, before] : before_) {
      before = std::signal(signal, [](int number) { interruption = number; });
      if (before == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  }
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
  ~InterruptionGuard() {
    for (const auto& [signal, before] : before_) std::signal(signal, before);
  }

 private:
  std::pair<int, sighandler_t> before_[3] = {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}};
};

// Waits longer each time, to spare the controller.
class Backoff {
 public:
  void pause() {
    ::poll(nullptr, 0, static_cast<int>(pause_.count()));
    pause_ = std::min<Milliseconds>(pause_ * 5 / 4, seconds(5));
  }

 private:
  Milliseconds pause_{100};
};

void say(const std::string& text) { write_all(STDERR_FILENO, "lbc: " + printable(text) + '\n'); }

std::string log_of(const std::string& pool) { return path_from(pool, "slurm.log"); }

// The end of srun's command line.
std::vector<std::string> agents(const std::string& pool, const SlurmOptions& options) {
  std::vector<std::string> words =
      far_lbc({"node", "--dir", pool, "--drain", std::to_string(options.drain_seconds)}, false);
  words.insert(words.begin(), "--ntasks-per-node=1");
  return words;
}

SlurmJob submit(const std::string& pool, const SlurmOptions& options) {
  const std::string script =
      "exec " + shell_line(overlapping_srun()) +
      R"( --job-name=lbsh --nodes="$SLURM_JOB_NUM_NODES" --ntasks="$SLURM_JOB_NUM_NODES" )" +
      shell_line(agents(pool, options));
  std::string log;
  for (const char c : log_of(pool)) log.append(c == '%' ? 2 : 1, c);
  std::vector<std::string> words = {"sbatch",          "--nodes=" + std::to_string(options.nodes),
                                    "--job-name=lbsh", "--output=" + log,
                                    "--no-requeue",    "--no-kill"};
  words.insert(words.end(), options.sbatch.begin(), options.sbatch.end());
  words.insert(words.end(), {"--parsable", "--wrap=" + script});
  // The last line is "ID" or "ID;CLUSTER".
  const std::string text = SlurmJob().ask(words);
  const auto lines = split_words(text, "\n");
  const auto fields = split_words(lines.empty() ? "" : lines.back(), ";");
  if (fields.empty() || !to_number<uint64_t>(fields[0]))
    throw std::runtime_error("sbatch submitted no job");
  return {std::string(fields[0]), std::string(fields.size() > 1 ? fields[1] : "")};
}

[[noreturn]] void cancel(const std::string& pool, const SlurmJob& job, const std::string& reason) {
  job.ask({"scancel", job.id});
  SlurmJob::forget(pool);
  throw std::runtime_error(reason + "; job " + job.id + " is cancelled");
}

JobState await_start(const std::string& pool, const SlurmJob& job) {
  constexpr int kMostFailures = 5;
  const auto began = Clock::now();
  auto next_word = began;
  std::string last_said;
  int failures = 0;
  for (Backoff backoff; interruption == 0; backoff.pause()) {
    JobState state;
    try {
      state = job.state();
      failures = 0;
    } catch (const std::runtime_error&) {
      if (++failures < kMostFailures) continue;
      throw;
    }
    if (state.runs()) return state;
    if (state.has_ended()) {
      SlurmJob::forget(pool);
      throw std::runtime_error("job " + job.id + " ended before the pool was up (" + state.state +
                               "); see " + log_of(pool));
    }
    if (state.is_hopeless())
      cancel(pool, job, "the cluster cannot give what was asked for (" + state.reason + ')');
    const std::string text = "job " + job.id + " is queued: " + lower_case(state.state) +
                             (state.reason == "None" ? "" : " (" + state.reason + ')') +
                             (state.start == "N/A" ? "" : ", expected to start " + state.start);
    if (text == last_said && Clock::now() < next_word) continue;
    say(text + "; waited " + std::to_string((Clock::now() - began) / seconds(1)) + " s");
    last_said = text;
    next_word = Clock::now() + seconds(30);
  }
  cancel(pool, job, "interrupted");
}

std::vector<std::string> nodes_in(const std::string& list) {
  const std::string text = SlurmJob().ask({"scontrol", "show", "hostnames", list});
  const auto names = split_words(text, "\n");
  return {names.begin(), names.end()};
}

// This node first, since the commands that stay here use it in any case.
Allocation borrow(const std::string& pool, const JobState& state, const SlurmOptions& options,
                  Result& result) {
  const SlurmJob job{SlurmJob::around().id, "", "lbsh-" + remote::random_name()};
  std::vector<std::string> nodes = nodes_in(state.node_list);
  const char* node_name = std::getenv("SLURMD_NODENAME");
  const std::string own = node_name != nullptr ? node_name : "";
  std::ranges::stable_partition(nodes, [&](const std::string& node) { return node == own; });
  if (std::ssize(nodes) < options.nodes) {
    result.warnings.push_back("job " + job.id + ", which this runs in, has only " +
                              std::to_string(nodes.size()) + " of the nodes asked for");
  }
  if (!options.sbatch.empty())
    result.warnings.push_back("the options for sbatch are not used within job " + job.id);
  nodes.resize(std::min<size_t>(nodes.size(), options.nodes));
  const std::string count = std::to_string(nodes.size());
  std::vector<std::string> argv = overlapping_srun();
  // In a session of its own, the terminal's signals do not reach it.
  argv.insert(std::ranges::find(argv, "srun"), "setsid");
  argv.insert(argv.end(), {"--jobid=" + job.id, "--job-name=" + job.step_name, "--nodes=" + count,
                           "--ntasks=" + count, "--nodelist=" + join_words(nodes, ",")});
  for (const std::string& word : agents(pool, options)) argv.push_back(word);
  job.store(pool);
  start_in_background(argv, log_of(pool));
  return {nodes, own, true};
}

// Those that the pool has already. None if its job is over.
std::optional<Allocation> present_nodes(const std::string& pool, const SlurmJob& job,
                                        const SlurmOptions& options) {
  const JobState state = job.state();
  if (state.has_ended()) return std::nullopt;
  const auto steps = job.is_borrowed() ? job.steps("%N") : std::vector<std::string>();
  if (job.is_borrowed() && steps.empty()) return std::nullopt;
  const std::string around = SlurmJob::around().id;
  if (options.nodes > 0 && !around.empty() && around != job.id) {
    throw std::runtime_error("the pool in " + pool + " belongs to job " + job.id +
                             "; set LB_DIR to a folder of this job's own");
  }
  const InterruptionGuard guard;
  Allocation allocation{nodes_in(job.is_borrowed() ? join_words(steps, ",")
                                 : state.runs()    ? state.node_list
                                                   : await_start(pool, job).node_list)};
  if (options.nodes > std::ssize(allocation.nodes) && !job.is_borrowed()) {
    throw std::runtime_error("the pool has job " + job.id + " already, with fewer nodes; run " +
                             "'lbc down' first");
  }
  return allocation;
}

// Throws if the job has not even ended, so that it stays on record for the next `lbc down`.
std::string what_is_left(const SlurmJob& job) {
  const std::string cause = "; a node that has crashed or is cut off takes Slurm some minutes";
  if (job.is_borrowed()) return "job " + job.id + " still has the pool's step" + cause;
  const JobState state = job.state();
  if (!state.has_ended())
    throw std::runtime_error("job " + job.id + " is still " + lower_case(state.state));
  return "job " + job.id + " is cancelled, but not yet cleared from " + state.node_list + cause;
}

}  // namespace

Allocation obtain_nodes(const std::string& pool, const SlurmOptions& options, Result& result) {
  if (const auto job = SlurmJob::of(pool)) {
    if (auto allocation = present_nodes(pool, *job, options)) return std::move(*allocation);
    SlurmJob::forget(pool);
    if (options.nodes == 0)
      result.warnings.push_back("job " + job->id + " has ended; 'lbc up --slurm N' gets new nodes");
  }
  if (options.nodes == 0) return {};
  if (const SlurmJob around = SlurmJob::around(); !around.id.empty()) {
    if (const JobState state = around.state(); state.runs())
      return borrow(pool, state, options, result);
  }
  const InterruptionGuard guard;
  const SlurmJob job = submit(pool, options);
  job.store(pool);
  say("submitted job " + job.id);
  return {nodes_in(await_start(pool, job).node_list), "", true};
}

void release_nodes(const std::string& pool, Result& result) try {
  const auto job = SlurmJob::of(pool);
  if (!job) return;
  const auto is_cleared = [&] {
    if (job->is_borrowed()) return job->steps().empty();
    const JobState state = job->state();
    return state.has_ended() && state.state != "COMPLETING";
  };
  if (job->is_borrowed()) {
    for (const std::string& step : job->steps()) job->ask({"scancel", "--signal=TERM", step});
  } else if (!job->state().has_ended()) {
    job->ask({"scancel", job->id});
  }
  // A node that has crashed keeps its job for minutes, which need not keep the user.
  const auto deadline = Clock::now() + seconds(20);
  for (Backoff backoff; !is_cleared() && Clock::now() < deadline;) backoff.pause();
  if (!is_cleared()) result.warnings.push_back(what_is_left(*job));
  SlurmJob::forget(pool);
} catch (const std::runtime_error& error) {
  result.problems.push_back(std::string("the nodes could not be given back: ") + error.what());
}

}  // namespace lb::daemons
