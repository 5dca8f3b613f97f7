#include "daemons/lbc/slurm/node_agent.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "base/paths.hpp"
#include "base/processes.hpp"
#include "daemons/common/log.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/host_agent.hpp"
#include "daemons/lbc/agent/host_joining.hpp"
#include "daemons/lbc/slurm/grant.hpp"
#include "daemons/lbc/slurm/job.hpp"
#include "remote/wire/channel.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using std::chrono::seconds;
using wire::Clock;

// An lbc that was killed while the job was queued must not cost the user the whole job.
constexpr std::chrono::minutes kLongestIdle{10};

volatile std::sig_atomic_t is_told_to_end = 0;

std::string socket_of(const std::string& pool, const std::string& node) {
  return path_from(pool, '@' + node + ".sock");
}

class NodeAgent {
 public:
  NodeAgent(std::string pool, const std::string& node, int drain_seconds)
      : pool_(std::move(pool)),
        socket_(socket_of(pool_, node)),
        listener_(wire::listen_at(socket_)),
        drain_seconds_(drain_seconds) {
    if (!listener_) throw_errno(socket_);
  }
  NodeAgent(const NodeAgent&) = delete;
  NodeAgent& operator=(const NodeAgent&) = delete;
  ~NodeAgent() { ::unlink(socket_.c_str()); }

  void run() {
    const auto began = Clock::now();
    while (is_told_to_end == 0 && (dir_ || Clock::now() - began < kLongestIdle)) {
      pollfd listener{listener_.get(), POLLIN, 0};
      if (::poll(&listener, 1, 500) > 0) serve();
      while (::waitpid(-1, nullptr, WNOHANG) > 0) continue;
      if (!dir_) continue;
      grant_.enforce_memory();
      if (Clock::now() >= next_look_) look_at_time_limit();
    }
    if (!dir_) return;
    down_step(*dir_);
    set_drained(false);
    see_off(descendants_of(::getpid()));
  }

 private:
  void serve() {
    wire::Channel channel(Fd(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
    if (wire::peer_of(channel.fd()).uid != ::geteuid()) return;
    const auto orders = channel.receive(seconds(5));
    if (!orders) return;
    try {
      const wire::Line& step = orders->require("STEP").head;
      if (!dir_) ::unlink(drain_marker(dir_.emplace(pool_, step.word(1))).c_str());
      channel.send(run_host_step(*dir_, step.word(0), *orders), seconds(5));
    } catch (const std::exception& error) {
      channel.send(wire::error_message(orders->to, orders->from, wire::kBadMessage, error.what()),
                   seconds(5));
    }
  }

  // The limit may be changed at any time. All nodes together ask about once a second at most.
  void look_at_time_limit() {
    const seconds period(std::max<uint64_t>(10, slurm_number("SLURM_JOB_NUM_NODES").value_or(1)));
    try {
      const JobState state = SlurmJob::around().state();
      drain_at_ = Clock::time_point::max();
      // Past the limit, the time that is left is "INVALID".
      if (state.limit)
        drain_at_ = Clock::now() + state.left.value_or(seconds(0)) - margin(*state.limit);
    } catch (const std::runtime_error& error) {
      log_warning(error.what());
    }
    const bool is_late = Clock::now() + seconds(1) >= drain_at_;
    set_drained(is_late);
    next_look_ = is_late ? Clock::now() + period : std::min(Clock::now() + period, drain_at_);
  }

  seconds margin(seconds limit) const {
    return drain_seconds_ >= 0
               ? seconds(drain_seconds_)
               : std::clamp<seconds>(limit / 10, seconds(30), std::chrono::minutes(10));
  }

  // Only a change counts, so that the user's own drain or resume stands.
  void set_drained(bool drained) try {
    if (std::exchange(has_drained_, drained) == drained) return;
    log_info(dir_->machine() +
             (drained ? " drains for the time limit" : " is not drained any more"));
    if (drained) return install_file(drain_marker(*dir_), "its Slurm job is near its time limit");
    ::unlink(drain_marker(*dir_).c_str());
  } catch (const std::runtime_error& error) {
    log_warning(error.what());
  }

  std::string pool_;
  std::string socket_;
  Fd listener_;
  int drain_seconds_;
  Grant grant_;
  std::optional<MachineDir> dir_;  // from the first step on
  Clock::time_point next_look_;
  Clock::time_point drain_at_ = Clock::time_point::max();
  bool has_drained_ = false;
};

}  // namespace

int run_node_agent(const std::string& pool, int drain_seconds) {
  const char* node = std::getenv("SLURMD_NODENAME");
  if (node == nullptr) throw std::runtime_error("this is for 'lbc up --slurm' to run");
  start_log("lbc");
  // Some clusters know a job's processes only by their descent.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP})
    std::signal(signal, [](int /*signal*/) { is_told_to_end = 1; });
  secure_folder(pool);
  NodeAgent(pool, node, drain_seconds).run();
  return 0;
}

wire::Message step_through_agent(const MachineDir& dir, const std::string& node,
                                 const std::string& step, wire::Message orders) {
  wire::Channel channel;
  await(seconds(step == "listen" ? 40 : 0), [&] {
    channel = wire::Channel(wire::connect_to(socket_of(dir.pool(), node)));
    return channel.is_open();
  });
  orders.add("STEP", step, dir.machine());
  const auto reply = channel.is_open() && channel.send(orders) ? channel.receive() : std::nullopt;
  if (!reply)
    throw std::runtime_error("lbc does not run in the job there; see " +
                             dir.pool_file("slurm.log"));
  if (const wire::Section* error = reply->find("EROR"))
    throw std::runtime_error(wire::error_text(*error));
  return *reply;
}

}  // namespace lb::daemons
