#include "daemons/lbc/slurm/grant.hpp"

#include <sched.h>

#include <csignal>
#include <cstdlib>
#include <functional>

#include "base/io.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"
#include "daemons/common/log.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/lbc/slurm/job.hpp"
#include "daemons/lblim/sampler.hpp"
#include "remote/keeper/reception.hpp"

namespace lb::daemons {
namespace {

// Which ones does not matter to Slurm, but two pools on one node should not choose the same.
void bind_to_cpus(uint64_t count) {
  cpu_set_t set = usable_cpus();
  std::vector<int> usable;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) usable.push_back(cpu);
  }
  if (usable.size() <= count) return;
  const uint64_t turn =
      slurm_number("SLURM_JOB_ID").value_or(0) + slurm_number("SLURM_NODEID").value_or(0);
  CPU_ZERO(&set);
  for (uint64_t i = 0; i < count; ++i) CPU_SET(usable[(turn * count + i) % usable.size()], &set);
  ::sched_setaffinity(0, sizeof set, &set);
}

uint64_t kilobytes(pid_t process, std::string_view file, std::string_view label) {
  const std::string text = read_file(proc_path(process, file)).value_or("");
  const auto words = split_words(text, " \t\n");
  const auto found = std::ranges::find(words, label);
  return words.end() - found > 1 ? to_number<uint64_t>(found[1]).value_or(0) : 0;
}

bool belongs_to_task(pid_t process) {
  const auto status = process_status(process);
  return status && !contains(kDaemons, status->name) && status->name != remote::kKeeperName;
}

}  // namespace

std::optional<uint64_t> slurm_number(const char* variable) {
  const char* value = std::getenv(variable);
  const auto number = to_number<uint64_t>(value != nullptr ? value : "");
  return number > 0U ? number : std::nullopt;
}

Grant::Grant() {
  const auto cpus = slurm_number("SLURM_CPUS_ON_NODE");
  if (cpus) {
    bind_to_cpus(*cpus);
    ::setenv("LB_CPUS", std::to_string(*cpus).c_str(), 1);
  }
  try {
    memory_kb_ = SlurmJob::around().memory_kb(cpus.value_or(1));
  } catch (const std::runtime_error& error) {
    log_warning(std::string("the job's memory is not known: ") + error.what());
  }
  if (memory_kb_) ::setenv("LB_MEMORY_KB", std::to_string(*memory_kb_).c_str(), 1);
}

// The quick measure counts shared pages many times, so the exact one has the last word.
void Grant::enforce_memory() const {
  if (!memory_kb_) return;
  std::vector<pid_t> family = descendants_of(::getpid());
  std::erase_if(family, std::not_fn(belongs_to_task));
  uint64_t total = 0;
  for (const pid_t process : family) total += kilobytes(process, "status", "RssAnon:");
  if (total <= *memory_kb_) return;
  total = 0;
  std::pair<uint64_t, pid_t> largest;
  for (const pid_t process : family) {
    const uint64_t held = kilobytes(process, "smaps_rollup", "Pss_Anon:");
    total += held;
    largest = std::max(largest, {held, process});
  }
  if (total <= *memory_kb_) return;
  log_warning("killing process " + std::to_string(largest.second) + ": the tasks hold " +
              std::to_string(total / 1024) + " MiB, and the job has " +
              std::to_string(*memory_kb_ / 1024));
  ::kill(largest.second, SIGKILL);
}

}  // namespace lb::daemons
