// The calls of a program that can be moved.
#include <fcntl.h>

#include <atomic>
#include <cstdlib>

#include "base/io.hpp"
#include "remote/client/movable.hpp"
#include "remote/liblb/boundary.hpp"
#include "remote/liblb/lb.h"

using namespace lb;
using namespace lb::library;

namespace {

// Only one attempt is made to save, since a second would follow the remains of the first.
enum class Phase { kWorking, kAsked, kSaving };
std::atomic<Phase> phase = Phase::kWorking;

bool advance(Phase from, Phase to) { return phase.compare_exchange_strong(from, to); }

void on_move_signal(int /*signal*/) { advance(Phase::kWorking, Phase::kAsked); }

// What stdio has read ahead of a file can be given back, but what it has of a pipe would be lost.
bool holds_piped_input() {
  if (::ftrylockfile(stdin) != 0) return true;
  const int cause = errno;
  const bool holds =
      stdin->_IO_read_ptr < stdin->_IO_read_end && ::lseek(STDIN_FILENO, 0, SEEK_CUR) < 0;
  errno = cause;
  ::funlockfile(stdin);
  return holds;
}

void* copy_of(const std::string& bytes) {
  void* copy = std::malloc(bytes.size());
  if (copy == nullptr) throw std::bad_alloc();
  bytes.copy(static_cast<char*>(copy), bytes.size());
  return copy;
}

}  // namespace

ssize_t lb_resume(void** state) {
  return guarded<ssize_t>(-1, [&]() -> ssize_t {
    require(state != nullptr, "there is nowhere to put the state");
    *state = nullptr;
    const char* path = ::secure_getenv(remote::kRestoreVariable);
    if (path == nullptr) return 0;
    const auto bytes = read_file(path);
    if (!bytes) fail_with_errno("cannot read the saved state");
    if (!bytes->empty()) *state = copy_of(*bytes);
    struct sigaction action {};
    action.sa_handler = on_move_signal;
    action.sa_flags = SA_RESTART;
    ::sigaction(remote::kMoveSignal, &action, nullptr);
    return std::ssize(*bytes);
  });
}

int lb_checkpoint_due() { return phase == Phase::kAsked && !holds_piped_input() ? 1 : 0; }

int lb_checkpoint(const void* state, size_t size) {
  if (lb_checkpoint_due() == 0) return 0;
  return guarded(-1, [&] {
    require(state != nullptr || size == 0, "there is no state");
    const char* path = ::secure_getenv(remote::kSaveVariable);
    if (path == nullptr || !advance(Phase::kAsked, Phase::kSaving)) return 0;
    if (std::fflush(nullptr) != 0) fail_with_errno("cannot flush the program's output");
    const Fd file(::open(path, O_WRONLY | O_CLOEXEC));
    if (!file || !write_all(file.get(), {static_cast<const char*>(state), size}))
      fail_with_errno("cannot save the state");
    std::fflush(stdin);
    ::_exit(remote::kStatusSaved);
  });
}
