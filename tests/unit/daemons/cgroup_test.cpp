#include "daemons/lblim/cgroup.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include <catch2/catch.hpp>

using namespace lb::daemons;
namespace fs = std::filesystem;

namespace {

struct Groups {
  ~Groups() { fs::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  fs::path root = fs::temp_directory_path() / ("lbsh-cgroup-" + std::to_string(::getpid()));
  CgroupFiles files{root / "membership", root};
};

}  // namespace

TEST_CASE_METHOD(Groups, "version 2: the tightest limit on the way to the root counts") {
  write("membership", "0::/slice/job/step");
  write("slice/job/step/cpu.max", "max 100000");
  write("slice/job/step/memory.max", "max");
  CHECK_FALSE(CpuQuota::find(files));
  CHECK_FALSE(cgroup_free_kb(files));

  write("slice/cpu.max", "400000 100000");
  write("slice/job/cpu.max", "150000 100000");
  write("slice/job/cpu.stat", "usage_usec 2500000\nuser_usec 1");
  write("slice/job/cpu.pressure", "some avg10=0.00 total=3000000\nfull avg10=0.00 total=1");
  const auto quota = CpuQuota::find(files);
  CHECK(quota->cpus() == 1.5);
  CHECK(quota->used_seconds() == 2.5);
  CHECK(quota->stalled_seconds() == 3);

  write("slice/job/memory.max", "10240000");
  write("slice/job/memory.current", "8192000");
  write("slice/job/memory.stat", "anon 5\ninactive_file 1024000");
  CHECK(cgroup_free_kb(files) == 3000);
  write("slice/job/memory.high", "9216000");
  CHECK(cgroup_free_kb(files) == 2000);
}

TEST_CASE_METHOD(Groups, "the threads under a quota may all be in groups beneath it") {
  write("membership", "0::/slice/job");
  write("slice/cpu.max", "100000 100000");
  write("slice/cgroup.threads", "");
  const pid_t spinner = ::fork();
  while (spinner == 0) ::getppid();
  write("slice/job/cgroup.threads", std::to_string(spinner));
  CHECK(CpuQuota::find(files)->runnable_threads() == 1);
  ::kill(spinner, SIGKILL);
  ::waitpid(spinner, nullptr, 0);
}

TEST_CASE_METHOD(Groups, "version 1 counts where both are mounted, also seen from a container") {
  write("membership", "4:memory:/docker/x\n3:cpu,cpuacct:/docker/x\n0::/");
  write("cpu/cpu.cfs_quota_us", "4000");
  write("cpu/cpu.cfs_period_us", "10000");
  write("cpu/cpu.stat", "nr_periods 900\nnr_throttled 300");
  write("cpuacct/cpuacct.usage", "7000000000");
  write("memory/memory.limit_in_bytes", "9223372036854771712");
  const auto quota = CpuQuota::find(files);
  CHECK(quota->cpus() == 0.4);
  CHECK(quota->used_seconds() == 7);
  CHECK(quota->stalled_seconds() == 3);
  CHECK_FALSE(cgroup_free_kb(files));
}
