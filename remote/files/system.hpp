// What belongs to one machine, and how two machines' systems are compared.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.hpp"

namespace lb::remote {

// /usr and its like, of which each machine has its own copy.
bool is_system_path(std::string_view path);
// /proc, /sys and /dev, which show a kernel and not files.
bool is_kernel_path(std::string_view path);
// The number that /dev/stdin, /dev/fd/N and so on stand for.
std::optional<int> named_descriptor(std::string_view path);
// The name of a device that is the same everywhere, such as /dev/null.
std::optional<std::string> universal_device(const struct stat& status);
bool is_universal_device(std::string_view path);

// Those of R_OK, W_OK and X_OK in `wanted` that this process has.
int rights_at(const std::string& path, int wanted);
// Changes whenever the file does.
std::string stamp_of(const struct stat& status);

// Differs between any two boots of any two machines.
std::string kernel_id();
// The release, the architecture, and which of the environment's locales are installed. Both of
// these are remembered, so a process that asks spares those that it forks.
std::string system_signature(std::span<const std::string> environment);
// With the group that its new files get, and what of the processor shows in the program's result.
std::string signature_for(std::string_view program, std::span<const std::string> environment);

// Slow to read, so it is read again only when the kernel says that it has changed.
class MountTable {
 public:
  const std::vector<std::string>& points();

 private:
  Fd file_;
  std::vector<std::string> points_;
};

}  // namespace lb::remote
