#pragma once

#include <sys/stat.h>

#include <functional>

#include "remote/files/notes.hpp"
#include "remote/files/real_folders.hpp"
#include "remote/files/system.hpp"
#include "remote/wire/request.hpp"

namespace lb::remote {

// The receiver's half of the file check. It runs as the user, and compares what it sees with the
// origin's claims.
class Inspector {
 public:
  // Puts lines of ASKx to the origin's Witness, and returns one answer for each.
  using Ask = std::function<std::vector<std::string>(std::vector<wire::Line>)>;

  Inspector(const MachineDir& dir, MountTable& mounts, std::string origin_kernel, Ask ask);

  // If not, this machine's cached view of shared files may be stale.
  bool same_kernel() const { return same_kernel_; }

  // Each returns why the task cannot run here, or "".
  std::string check(const wire::FileClaim& claim);
  std::string check(const wire::TaskRequest& task);

 private:
  std::string compare(const wire::FileClaim& claim, const std::optional<struct stat>& here);
  bool is_same(const struct stat& here, uint64_t device, uint64_t inode) const;
  std::string proof_key(const struct stat& here, uint64_t device) const;
  std::optional<bool> recall_proof(const std::string& key) const;
  bool prove_same(const wire::FileClaim& claim, const struct stat& here);
  std::optional<bool> probe(const wire::FileClaim& claim, const struct stat& here);
  std::optional<std::string> unclaimed_mount(const wire::FileClaim& claim,
                                             std::span<const wire::FileClaim> all);
  std::string check_copies(std::vector<wire::FileClaim> copies);

  Notes notes_;
  MountTable& mounts_;
  RealFolders real_folders_;
  std::string origin_kernel_;
  bool same_kernel_;
  Ask ask_;
};

}  // namespace lb::remote
