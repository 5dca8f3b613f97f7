#include "daemons/lblim/sampler.hpp"

#include <sched.h>
#include <utmpx.h>

#include <cstdlib>

#include "base/io.hpp"
#include "base/paths.hpp"

namespace lb::daemons {
namespace {

// The number at `index` among a file's words, counting from the word `label` if one is given.
std::optional<double> number_in(const std::string& path, size_t index,
                                std::string_view label = {}) {
  const std::string text = read_file(path).value_or("");
  const auto words = split_words(text, " \n");
  if (!label.empty()) index += std::ranges::find(words, label) - words.begin();
  return index < words.size() ? to_number<double>(words[index]) : std::nullopt;
}

// This process's cgroup under a controller of version 1, or under version 2 for "".
std::optional<std::string> own_cgroup(std::string_view controller) {
  const std::string text = read_file("/proc/self/cgroup").value_or("");
  for (std::string_view line : split_words(text, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    if (controllers == controller || contains(split_words(controllers, ","), controller)) {
      return std::string(line.substr(controllers.size() + 1));
    }
  }
  return std::nullopt;
}

cpu_set_t usable_cpus() {
  cpu_set_t set{};
  ::sched_getaffinity(0, sizeof set, &set);
  return set;
}

// A line of /proc/stat reads "cpuN user nice system idle iowait irq softirq ...".
double busy_ticks() {
  const cpu_set_t usable = usable_cpus();
  const std::string text = read_file("/proc/stat").value_or("");
  double ticks = 0;
  for (const std::string_view line : split_words(text, "\n")) {
    if (!line.starts_with("cpu")) break;
    const auto fields = split_words(line, " ");
    const auto cpu = to_number<unsigned>(fields[0].substr(3));
    if (!cpu || !CPU_ISSET(*cpu, &usable) || fields.size() < 8) continue;
    for (const size_t field : {1, 2, 3, 6, 7})
      ticks += to_number<double>(fields[field]).value_or(0);
  }
  return ticks;
}

double logged_in_users() {
  int users = 0;
  ::setutxent();
  while (const utmpx* entry = ::getutxent()) users += entry->ut_type == USER_PROCESS ? 1 : 0;
  ::endutxent();
  return users;
}

}  // namespace

Sampler::Sampler() : quota_(find_quota()) {}

// The tightest quota on the way up to the root counts.
std::optional<Sampler::Quota> Sampler::find_quota() {
  const cpu_set_t usable = usable_cpus();
  std::optional<Quota> tightest;
  const auto version1 = own_cgroup("cpu");
  for (std::string group = version1.value_or(own_cgroup("").value_or("/"));;
       group = parent_path(group)) {
    const std::string folder = (version1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup") + group;
    const auto quota = number_in(folder + (version1 ? "/cpu.cfs_quota_us" : "/cpu.max"), 0);
    const auto period =
        version1 ? number_in(folder + "/cpu.cfs_period_us", 0) : number_in(folder + "/cpu.max", 1);
    if (quota > 0 && period > 0 &&
        *quota / *period < (tightest ? tightest->cpus : CPU_COUNT(&usable))) {
      tightest = {*quota / *period, version1 ? "/sys/fs/cgroup/cpuacct" + group + "/cpuacct.usage"
                                             : folder + "/cpu.stat"};
    }
    if (!group.starts_with('/') || group == "/") return tightest;
  }
}

std::optional<double> Sampler::cpu_seconds_used() const {
  if (!quota_) return busy_ticks() / static_cast<double>(::sysconf(_SC_CLK_TCK));
  const bool version2 = quota_->usage_file.ends_with(".stat");
  const auto used =
      version2 ? number_in(quota_->usage_file, 1, "usage_usec") : number_in(quota_->usage_file, 0);
  return used ? std::optional(*used / (version2 ? 1e6 : 1e9)) : std::nullopt;
}

Load Sampler::sample() {
  const cpu_set_t usable = usable_cpus();
  Load load;
  ::getloadavg(&load.la1, 1);
  load.nusers = logged_in_users();
  load.freemem = number_in("/proc/meminfo", 1, "MemAvailable:").value_or(0);
  load.ncpus = quota_ ? quota_->cpus : CPU_COUNT(&usable);

  const auto used = cpu_seconds_used();
  const auto now = wire::Clock::now();
  if (used && last_used_) {
    const double seconds = std::chrono::duration<double>(now - last_time_).count();
    load.busy = std::clamp((*used - *last_used_) / seconds, 0.0, load.ncpus);
  }
  last_used_ = used;
  last_time_ = now;
  return load;
}

}  // namespace lb::daemons
