#pragma once

#include "remote/files/notes.hpp"
#include "remote/wire/launch.hpp"

namespace lb::remote {

// A file with a name that nobody can guess. A machine that sees it shares the file system.
class Probe {
 public:
  explicit Probe(std::string folder);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  // Those of processes that were killed.
  static void remove_stale(const std::string& folder);

  // Empty if it could not be made.
  const std::string& path() const { return path_; }

 private:
  std::string folder_;
  std::string path_;
  timespec changed_before_{};
  timespec changed_by_us_{};
};

// Answers the questions (ASKx) that a receiver has about a request's claims, and no others.
class Witness {
 public:
  // The launch, if one was sent, names open files.
  Witness(MachineDir dir, const wire::Request& request, const wire::Launch* launch)
      : dir_(std::move(dir)), request_(request), launch_(launch) {}

  // A probe lasts until the next question. Throws wire::Error.
  wire::Message answer(const wire::Message& question);

 private:
  bool is_claimed(const std::string& path) const;
  std::string place_probe(const std::string& path, bool in_pool_folder);

  MachineDir dir_;
  const wire::Request& request_;
  const wire::Launch* launch_;
  std::optional<Probe> probe_;
};

// Hexadecimal digits from the kernel's generator.
std::string random_name();

}  // namespace lb::remote
