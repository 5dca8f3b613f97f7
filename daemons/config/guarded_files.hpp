// Files that decide who may do what, and so must be out of other users' hands.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <string_view>

namespace lb::daemons {

enum class Guard {
  kUnwritable,  // by anyone but its owner
  kSecret,      // unreadable too
};

// The file must belong to root or to `owner`. Throws ConfigError.
std::string read_guarded_file(const std::string& path, Guard guard = Guard::kUnwritable,
                              uid_t owner = ::geteuid());

// These throw std::system_error.
[[noreturn]] void throw_errno(const std::string& what);
// Readers see the old file or the new one, with its final mode and owner, also after a power cut.
void install_file(const std::string& path, std::string_view contents, mode_t mode = 0600,
                  uid_t owner = ::geteuid());
// Makes it if it is missing, and gives it this mode and owner either way.
void install_folder(const std::string& path, mode_t mode, uid_t owner = ::geteuid());

}  // namespace lb::daemons
