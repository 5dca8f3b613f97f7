// The limits that a container, or a batch system, sets on this process. Versions 1 and 2.
#pragma once

#include <optional>
#include <string>

namespace lb::daemons {

// The number at `index` among a file's words, counting from the word `label` if one is given.
std::optional<double> number_in(const std::string& path, size_t index, std::string_view label = {});
// The seconds for which some task has waited, from a file such as /proc/pressure/cpu.
std::optional<double> stalled_seconds_in(const std::string& path);

// Where the kernel shows them; tests have a copy.
struct CgroupFiles {
  std::string membership = "/proc/self/cgroup";
  std::string root = "/sys/fs/cgroup";
};

// The group with the tightest CPU quota on the way up to the root.
class CpuQuota {
 public:
  static std::optional<CpuQuota> find(const CgroupFiles& files = {});

  double cpus() const { return cpus_; }
  std::optional<double> used_seconds() const;
  // For which its tasks have wanted more than they got.
  std::optional<double> stalled_seconds() const;
  // Of the group and those beneath it, but for this process.
  double runnable_threads() const;

  bool operator==(const CpuQuota&) const = default;

 private:
  double cpus_ = 0;
  double period_seconds_ = 0;
  std::string folder_;
  std::string accounting_folder_;  // only in version 1
};

// What the tightest memory limit leaves, counting the cache that can be dropped as free.
std::optional<double> cgroup_free_kb(const CgroupFiles& files = {});

}  // namespace lb::daemons
