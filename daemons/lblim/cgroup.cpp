#include "daemons/lblim/cgroup.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"

namespace lb::daemons {
namespace {

struct Lineage {
  bool is_version1 = false;
  std::vector<std::string> groups;  // this process's own first, the root last
};

// A line reads "ID:CONTROLLERS:GROUP", with no controllers for version 2.
Lineage lineage_under(std::string_view controller, const CgroupFiles& files) {
  const std::string text = read_file(files.membership).value_or("");
  Lineage lineage{false, {"/"}};
  for (std::string_view line : split_words(text, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const bool is_version1 = contains(split_words(controllers, ","), controller);
    if (is_version1 || (controllers.empty() && !lineage.is_version1))
      lineage = {is_version1, {std::string(line.substr(line.find(':') + 1))}};
  }
  while (lineage.groups.back().starts_with('/') && lineage.groups.back() != "/")
    lineage.groups.push_back(parent_path(lineage.groups.back()));
  return lineage;
}

// A group's list holds only its own threads, and under version 2 only the leaves have any.
void append_threads(const std::string& folder, const char* list, std::string& threads) {
  const auto own = read_file(path_from(folder, list));
  if (!own) return;
  threads += *own;
  for (const std::string& name : list_directory(folder))
    append_threads(path_from(folder, name), list, threads);
}

}  // namespace

std::optional<double> number_in(const std::string& path, size_t index, std::string_view label) {
  const std::string text = read_file(path).value_or("");
  const auto words = split_words(text, " \n=");
  if (!label.empty()) index += std::ranges::find(words, label) - words.begin();
  return index < words.size() ? to_number<double>(words[index]) : std::nullopt;
}

std::optional<double> stalled_seconds_in(const std::string& path) {
  const auto microseconds = number_in(path, 1, "total");
  return microseconds ? std::optional(*microseconds / 1e6) : std::nullopt;
}

std::optional<CpuQuota> CpuQuota::find(const CgroupFiles& files) {
  const auto [is_version1, groups] = lineage_under("cpu", files);
  std::optional<CpuQuota> tightest;
  for (const std::string& group : groups) {
    const std::string folder = files.root + (is_version1 ? "/cpu" : "") + group;
    const auto quota = number_in(folder + (is_version1 ? "/cpu.cfs_quota_us" : "/cpu.max"), 0);
    if (!(quota > 0)) continue;
    const auto period = is_version1 ? number_in(folder + "/cpu.cfs_period_us", 0)
                                    : number_in(folder + "/cpu.max", 1);
    if (!(period > 0) || (tightest && tightest->cpus_ <= *quota / *period)) continue;
    tightest.emplace();
    tightest->cpus_ = *quota / *period;
    tightest->period_seconds_ = *period / 1e6;
    tightest->folder_ = folder;
    if (is_version1) tightest->accounting_folder_ = files.root + "/cpuacct" + group;
  }
  return tightest;
}

std::optional<double> CpuQuota::used_seconds() const {
  const bool is_version1 = !accounting_folder_.empty();
  const auto used = is_version1 ? number_in(accounting_folder_ + "/cpuacct.usage", 0)
                                : number_in(folder_ + "/cpu.stat", 1, "usage_usec");
  return used ? std::optional(*used / (is_version1 ? 1e9 : 1e6)) : std::nullopt;
}

std::optional<double> CpuQuota::stalled_seconds() const {
  if (accounting_folder_.empty()) return stalled_seconds_in(folder_ + "/cpu.pressure");
  const auto periods = number_in(folder_ + "/cpu.stat", 1, "nr_throttled");
  return periods ? std::optional(*periods * period_seconds_) : std::nullopt;
}

double CpuQuota::runnable_threads() const {
  constexpr size_t kMostLookedAt = 128;
  std::string text;
  append_threads(folder_, accounting_folder_.empty() ? "cgroup.threads" : "tasks", text);
  const auto threads = split_words(text, "\n");
  const size_t stride = threads.size() / kMostLookedAt + 1;
  double runnable = 0;
  for (size_t i = 0; i < threads.size(); i += stride) {
    const auto status = process_status(to_number<pid_t>(threads[i]).value_or(0));
    if (status && status->pid != ::getpid() && (status->state == 'R' || status->state == 'D'))
      runnable += static_cast<double>(stride);
  }
  return runnable;
}

std::optional<double> cgroup_free_kb(const CgroupFiles& files) {
  // Version 1 writes "no limit" as a number near the largest.
  constexpr double kUnlimited = 1e18;
  const auto [is_version1, groups] = lineage_under("memory", files);
  std::optional<double> least;
  for (const std::string& group : groups) {
    const std::string memory = files.root + (is_version1 ? "/memory" : "") + group + "/memory.";
    const auto bound = [&](const char* name) {
      return number_in(memory + name, 0).value_or(kUnlimited);
    };
    // Above memory.high a group is not killed, but it crawls.
    const double limit =
        is_version1 ? bound("limit_in_bytes") : std::min(bound("max"), bound("high"));
    if (limit >= kUnlimited) continue;
    const auto used = number_in(memory + (is_version1 ? "usage_in_bytes" : "current"), 0);
    const auto cache =
        number_in(memory + "stat", 1, is_version1 ? "total_inactive_file" : "inactive_file");
    const double free = std::max(limit - used.value_or(0) + cache.value_or(0), 0.0) / 1024;
    least = std::min(least.value_or(free), free);
  }
  return least;
}

}  // namespace lb::daemons
