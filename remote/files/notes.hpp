#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::remote {

// What earlier file checks on this machine found, shared by all its stand-ins and keepers. A note
// that is lost or cannot be written only costs the time to find it out again.
class Notes {
 public:
  struct Note {
    std::string text;
    std::chrono::nanoseconds age;
  };

  explicit Notes(const MachineDir& dir) : folder_(folder_of(dir)) {}
  static std::string folder_of(const MachineDir& dir);

  std::optional<Note> recall(std::string_view key) const;
  void write(std::string_view key, std::string_view text) const;
  // Waits until no other process holds the key, so that a burst of tasks does slow work once.
  Fd hold(std::string_view key) const;
  // No value if another process holds it.
  std::optional<Fd> try_to_hold(std::string_view key) const;

 private:
  Fd open_lock(std::string_view key) const;
  std::string path_of(std::string_view key) const;

  std::string folder_;
};

}  // namespace lb::remote
