#include "remote/terminal/terminal_demand.hpp"

#include <poll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include <array>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr size_t kMostDescriptors = 64;

#ifdef SYS_poll
constexpr long kPolls[] = {SYS_poll, SYS_ppoll};
constexpr long kSelects[] = {SYS_select, SYS_pselect6};
#else
constexpr long kPolls[] = {SYS_ppoll};
constexpr long kSelects[] = {SYS_pselect6};
#endif

struct Call {
  long number = -1;
  std::array<uintptr_t, 3> arguments{};
  bool running = false;
};

// The file reads "NUMBER 0xARGUMENT 0xARGUMENT ...", or "running".
Call call_of(pid_t process) {
  const std::string text = read_file(proc_path(process, "syscall")).value_or("");
  const auto words = split_words(text, " \n");
  Call call{.running = text.starts_with("running")};
  if (words.size() <= call.arguments.size()) return call;
  call.number = to_number<long>(words[0]).value_or(-1);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    std::from_chars(words[i + 1].begin() + 2, words[i + 1].end(), call.arguments[i], 16);
  }
  return call;
}

bool copy_from(pid_t process, uintptr_t address, void* copy, size_t size) {
  const iovec here{copy, size};
  const iovec there{reinterpret_cast<void*>(address), size};
  return ::process_vm_readv(process, &here, 1, &there, 1, 0) == static_cast<ssize_t>(size);
}

std::vector<int> polled_for_input(pid_t process, const Call& call) {
  std::vector<int> descriptors;
  if (contains(kPolls, call.number)) {
    std::vector<pollfd> set(std::min(call.arguments[1], kMostDescriptors));
    if (!copy_from(process, call.arguments[0], set.data(), set.size() * sizeof(pollfd))) return {};
    for (const pollfd& entry : set) {
      if ((entry.events & POLLIN) != 0) descriptors.push_back(entry.fd);
    }
  } else if (contains(kSelects, call.number)) {
    uint64_t bits = 0;
    if (!copy_from(process, call.arguments[1], &bits, sizeof bits)) return {};
    for (size_t fd = 0; fd < std::min(call.arguments[0], kMostDescriptors); ++fd) {
      if ((bits >> fd & 1) != 0) descriptors.push_back(static_cast<int>(fd));
    }
  }
  return descriptors;
}

}  // namespace

Demand demand_of(pid_t process, dev_t terminal) {
  const auto is_terminal = [&](int fd) {
    const auto status = status_of(proc_path(process, "fd/" + std::to_string(fd)));
    const dev_t dev_tty = makedev(5, 0);
    return status && S_ISCHR(status->st_mode) &&
           (status->st_rdev == terminal || status->st_rdev == dev_tty);
  };
  const Call call = call_of(process);
  if (call.number == SYS_read && is_terminal(static_cast<int>(call.arguments[0])))
    return {call.arguments[2]};
  return {0, std::ranges::any_of(polled_for_input(process, call), is_terminal), call.running};
}

}  // namespace lb::remote
