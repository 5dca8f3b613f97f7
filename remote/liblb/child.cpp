#include "remote/liblb/child.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstdlib>
#include <memory>

#include "base/fd.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/liblb/boundary.hpp"
#include "remote/liblb/interrupts.hpp"

namespace lb::library {
namespace {

std::string own_folder() {
  Dl_info info{};
  ::dladdr(reinterpret_cast<void*>(own_folder), &info);
  return parent_path(real_path(info.dli_fname != nullptr ? info.dli_fname : "").value_or("/"));
}

// Worked out at loading, since the library's name may be relative to a directory that changes.
const std::string kOwnFolder = own_folder();

std::optional<std::string> installed(std::string_view program) {
  for (const char* folder : {LB_BIN_FROM_LIB, "../bin"}) {
    std::string path = path_from(path_from(kOwnFolder, folder), program);
    if (::access(path.c_str(), X_OK) == 0) return path;
  }
  const char* search_path = ::secure_getenv("PATH");
  const auto found = find_program(program, search_path != nullptr ? search_path : "");
  return found ? real_path(*found) : std::nullopt;
}

void check(int code, const std::string& what) {
  errno = code;
  if (code != 0) fail_with_errno(what);
}

// Copies lie above all the numbers that are asked for, so that none is overwritten before its turn.
std::vector<Fd> arrange(posix_spawn_file_actions_t& actions, const Child& child) {
  int above = 0;
  for (const auto& [ours, theirs] : child.descriptors) above = std::max(above, theirs + 1);
  std::vector<Fd> copies;
  for (const auto& [ours, theirs] : child.descriptors) {
    const std::string name = "descriptor " + std::to_string(ours);
    if (!copies.emplace_back(::fcntl(ours, F_DUPFD_CLOEXEC, above))) fail_with_errno(name);
    check(::posix_spawn_file_actions_adddup2(&actions, copies.back().get(), theirs), name);
  }
  if (child.directory != nullptr)
    check(::posix_spawn_file_actions_addchdir_np(&actions, child.directory), child.directory);
  return copies;
}

// A handler of SIGCHLD might take the child's status.
class HeldChildSignal {
 public:
  HeldChildSignal() {
    sigset_t held{};
    ::sigaddset(&held, SIGCHLD);
    ::pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldChildSignal(const HeldChildSignal&) = delete;
  HeldChildSignal& operator=(const HeldChildSignal&) = delete;
  ~HeldChildSignal() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  const sigset_t& before() const { return before_; }

 private:
  sigset_t before_{};
};

}  // namespace

bool is_installed(std::string_view program) { return installed(program).has_value(); }

pid_t start(const Child& child) {
  const auto path = installed(child.program);
  if (!path) throw Failure{ENOENT, child.program + " is neither beside liblb nor in PATH"};
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawnattr_init(&attributes);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &actions, ::posix_spawn_file_actions_destroy);
  const std::vector<Fd> copies = arrange(actions, child);
  const sigset_t defaults = IgnoredInterrupts::heeded_otherwise();
  ::posix_spawnattr_setsigdefault(&attributes, &defaults);
  if (child.signal_mask != nullptr) ::posix_spawnattr_setsigmask(&attributes, child.signal_mask);
  ::posix_spawnattr_setflags(
      &attributes,
      POSIX_SPAWN_SETSIGDEF | (child.signal_mask != nullptr ? POSIX_SPAWN_SETSIGMASK : 0));
  pid_t pid = 0;
  check(::posix_spawn(&pid, path->c_str(), &actions, &attributes, c_strings(child.argv).data(),
                      child.environment != nullptr ? child.environment : environ),
        "cannot start " + child.program +
            (child.directory != nullptr ? " in " + in_quotes(child.directory) : ""));
  return pid;
}

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_with_errno("cannot wait for process " + std::to_string(child));
  }
  return status;
}

int start_and_wait(Child child) {
  const IgnoredInterrupts ignored;
  const HeldChildSignal held;
  child.signal_mask = &held.before();
  return wait_for(start(child));
}

}  // namespace lb::library
