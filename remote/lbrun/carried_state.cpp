#include "remote/lbrun/carried_state.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <system_error>

#include "base/descriptors.hpp"
#include "base/processes.hpp"
#include "remote/client/movable.hpp"

namespace lb::remote {
namespace {

// Under a number that the task will have no other use for.
Fd reopened(const Fd& file, int flags) {
  const Fd opened(file ? ::open(descriptor_path(file.get()).c_str(), flags | O_CLOEXEC) : -1);
  Fd high = opened ? duplicate_high(opened.get()) : Fd();
  if (!high) throw std::system_error(errno, std::generic_category(), "cannot keep its state");
  return high;
}

Fd empty_file() {
  return reopened(Fd(::memfd_create("lbrun-state", MFD_CLOEXEC)), O_WRONLY | O_APPEND);
}

int offer(const Fd& file, const std::string& variable, Command& command) {
  const std::string path = "/dev/fd/" + std::to_string(file.get());
  ::fcntl(file.get(), F_SETFD, 0);
  ::setenv(variable.c_str(), path.c_str(), 1);
  std::erase_if(command.environment,
                [&](const std::string& entry) { return entry.starts_with(variable + '='); });
  command.environment.push_back(variable + '=' + path);
  return file.get();
}

}  // namespace

CarriedState::CarriedState() : saved_(empty_file()) { turn_over(); }

// A new file, since something of the last run may still hold the old one.
void CarriedState::turn_over() {
  restored_ = reopened(saved_, O_RDONLY);
  saved_ = empty_file();
}

uint64_t CarriedState::size() const {
  struct stat status {};
  ::fstat(restored_.get(), &status);
  return status.st_size;
}

std::vector<int> CarriedState::offer_to(Command& command) const {
  return {offer(restored_, kRestoreVariable, command), offer(saved_, kSaveVariable, command)};
}

}  // namespace lb::remote
