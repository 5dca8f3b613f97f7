#include "daemons/lbc/slurm/job.hpp"

#include <cmath>
#include <cstdlib>

#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/reach/children.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

std::string job_file(const std::string& pool) { return path_from(pool, "lb.slurm"); }

// Slurm's commands take options from the environment, where a surrounding job or the user's
// defaults would add to those that are given.
constexpr const char* kStepDefaults[] = {"SLURM_NTASKS",
                                         "SLURM_NPROCS",
                                         "SLURM_NTASKS_PER_NODE",
                                         "SLURM_NTASKS_PER_CORE",
                                         "SLURM_NTASKS_PER_GPU",
                                         "SLURM_NTASKS_PER_SOCKET",
                                         "SLURM_CPUS_PER_TASK",
                                         "SRUN_CPUS_PER_TASK",
                                         "SLURM_TRES_PER_TASK",
                                         "SLURM_EXACT",
                                         "SLURM_EXCLUSIVE",
                                         "SLURM_DISTRIBUTION",
                                         "SLURM_LABELIO",
                                         "SLURM_HINT",
                                         "SLURM_STDINMODE",
                                         "SLURM_STDOUTMODE",
                                         "SLURM_STDERRMODE",
                                         "SLURM_TIMELIMIT",
                                         "SLURM_GPUS"};

// With a filter, squeue would hide the job, and scancel would quietly leave it running.
std::vector<std::string> command_defaults() {
  std::vector<std::string> names = {"SBATCH_WAIT", "SBATCH_ARRAY_INX"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_"))
      names.emplace_back(variable.substr(0, variable.find('=')));
  }
  return names;
}

std::vector<std::string> env_without(const auto& names) {
  std::vector<std::string> argv = {"/usr/bin/env"};
  for (const auto& name : names) argv.insert(argv.end(), {"-u", name});
  return argv;
}

}  // namespace

// The rest are states from which it may yet run.
bool JobState::has_ended() const {
  constexpr std::string_view kFinal[] = {
      "",          "BOOT_FAIL", "CANCELLED",     "COMPLETED", "COMPLETING", "DEADLINE", "FAILED",
      "NODE_FAIL", "PREEMPTED", "OUT_OF_MEMORY", "REVOKED",   "STAGE_OUT",  "TIMEOUT"};
  return contains(kFinal, state);
}

bool JobState::is_hopeless() const {
  constexpr std::string_view kReasons[] = {
      "BadConstraints",           "PartitionConfig", "PartitionNodeLimit", "PartitionTimeLimit",
      "DependencyNeverSatisfied", "InvalidAccount",  "InvalidQOS"};
  // As in QOSMaxWallDurationPerJobLimit.
  return contains(kReasons, reason) || reason.find("PerJob") != std::string::npos ||
         reason.find("PerNode") != std::string::npos;
}

SlurmJob SlurmJob::around() {
  const char* id = std::getenv("SLURM_JOB_ID");
  return {id != nullptr ? id : ""};
}

std::optional<SlurmJob> SlurmJob::of(const std::string& pool) {
  const std::string path = job_file(pool);
  if (!status_of(path)) return std::nullopt;
  try {
    const wire::Line line = wire::decode(read_guarded_file(path)).require("JOBx").head;
    return SlurmJob{std::to_string(line.number<uint64_t>(0)), line.word(1), line.word(2)};
  } catch (const wire::Error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

void SlurmJob::store(const std::string& pool) const {
  wire::Message message({wire::kUser, "lbc"}, {wire::kUser, "lbc"});
  message.add("JOBx", id, cluster, step_name);
  install_file(job_file(pool), wire::encode(message));
}

void SlurmJob::forget(const std::string& pool) { ::unlink(job_file(pool).c_str()); }

std::string SlurmJob::ask(std::vector<std::string> words) const {
  const std::string program = words[0];
  if (!cluster.empty()) words.insert(words.begin() + 1, "--clusters=" + cluster);
  std::vector<std::string> argv = env_without(command_defaults());
  argv.insert(argv.end(), words.begin(), words.end());
  const Outcome outcome = run_errands({{argv}}, std::chrono::seconds(90))[0];
  if (outcome.status == 127) throw std::runtime_error(program + " is not in PATH; is Slurm here?");
  // A job is forgotten some minutes after its end.
  if (outcome.status != 0 && outcome.errors.find("Invalid job id") == std::string::npos)
    throw std::runtime_error(outcome.complaint());
  return outcome.output;
}

JobState SlurmJob::state() const {
  const std::string text = ask({"squeue", "--noheader", "--all", "--states=all", "--jobs=" + id,
                                "--format=%T|%S|%L|%l|<%N|<%r|%A"});
  for (const std::string_view line : split_words(text, "\n")) {
    // The marks keep empty fields in their places.
    const auto fields = split_words(line, "|");
    // The last task of an array has the id of the whole, so the others are listed with it.
    if (fields.size() < 7 || fields.back() != id) continue;
    return {std::string(fields[0]),      std::string(fields[5].substr(1)),
            std::string(fields[1]),      std::string(fields[4].substr(1)),
            parse_slurm_time(fields[2]), parse_slurm_time(fields[3])};
  }
  return {};
}

// The environment of salloc lacks a cluster's default, so the controller is asked. It says
// "MinMemoryNode=1.50G", "MinMemoryCPU=100M" or "MinMemoryNode=0".
std::optional<uint64_t> SlurmJob::memory_kb(uint64_t cpus) const {
  const std::string text = ask({"scontrol", "show", "job", id});
  for (const std::string_view word : split_words(text, " \n")) {
    const bool per_cpu = word.starts_with("MinMemoryCPU=");
    if (!per_cpu && !word.starts_with("MinMemoryNode=")) continue;
    const std::string_view value = word.substr(word.find('=') + 1);
    const size_t unit = std::string_view("KMGTP").find(word.back());
    const auto amount = to_number<double>(value.substr(0, value.size() - 1));
    if (unit == std::string_view::npos || !(amount > 0)) break;
    return static_cast<uint64_t>(std::ldexp(*amount, static_cast<int>(10 * unit))) *
           (per_cpu ? cpus : 1);
  }
  return std::nullopt;
}

std::vector<std::string> SlurmJob::steps(const std::string& field) const {
  const std::string text = ask(
      {"squeue", "--noheader", "--all", "--steps", "--jobs=" + id, "--format=" + field + " %j"});
  std::vector<std::string> found;
  for (const std::string_view line : split_words(text, "\n")) {
    if (line.ends_with(' ' + step_name)) found.emplace_back(line.substr(0, line.find(' ')));
  }
  return found;
}

std::vector<std::string> SlurmJob::on_node(const std::string& node,
                                           const std::vector<std::string>& words) const {
  std::vector<std::string> argv = overlapping_srun();
  if (!cluster.empty()) argv.push_back("--clusters=" + cluster);
  argv.insert(argv.end(), {"--jobid=" + id, "--job-name=lbc", "--nodes=1", "--ntasks=1", "--quiet",
                           "--nodelist=" + node});
  argv.insert(argv.end(), words.begin(), words.end());
  return argv;
}

// Unbound, the one task on a node may use all the job's CPUs there.
std::vector<std::string> overlapping_srun() {
  std::vector<std::string> argv = env_without(kStepDefaults);
  argv.insert(argv.end(), {"srun", "--overlap", "--mpi=none", "--export=ALL", "--chdir=/",
                           "--no-kill", "--kill-on-bad-exit=0", "--wait=0", "--cpu-bind=none"});
  return argv;
}

std::optional<std::chrono::seconds> parse_slurm_time(std::string_view text) {
  constexpr uint32_t kUnits[] = {1, 60, 60 * 60, 24 * 60 * 60};
  const auto parts = split_words(text, "-:");
  if (parts.size() < 2 || parts.size() > std::size(kUnits)) return std::nullopt;
  std::chrono::seconds total{};
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto count = to_number<uint32_t>(parts[parts.size() - 1 - i]);
    if (!count) return std::nullopt;
    total += std::chrono::seconds(int64_t{*count} * kUnits[i]);
  }
  return total;
}

}  // namespace lb::daemons
