#include "remote/files/collector.hpp"

#include <unistd.h>

#include <utility>

#include "base/paths.hpp"
#include "remote/files/digest.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

using wire::FileClaim;
using Need = FileClaim::Need;

constexpr int kDeepestLinks = 40;

bool may_write(Use use) { return use == Use::kWritten || use == Use::kOriginal; }

// A copy will not do for a file that may change: the change would stay on the receiver.
bool copy_will_do(const std::string& real, Use use) {
  return is_system_path(real) && use != Use::kOriginal &&
         (use != Use::kWritten || ::access(real.c_str(), W_OK) != 0);
}

int rights_for(Use use, const struct stat& status) {
  return R_OK | (may_write(use) ? W_OK : 0) |
         (use == Use::kRun || S_ISDIR(status.st_mode) ? X_OK : 0);
}

std::string of_kernel(const std::string& path) {
  return in_quotes(path) + " belongs to this machine's kernel";
}

}  // namespace

void Collector::add(const std::string& name, Use use, int links) {
  const std::string path = path_from(directory_, name);
  if (const auto descriptor = named_descriptor(path)) {
    // Opened by name, a file is emptied and can be rewound. The pipe that stands for it cannot.
    if (*descriptor == STDOUT_FILENO || *descriptor == STDERR_FILENO)
      object("it opens " + in_quotes(name) + " anew");
    return;
  }
  struct stat own {};
  if (::lstat(path.c_str(), &own) != 0) return add_absent(path, use, links);
  if (S_ISDIR(own.st_mode)) return add_existing(path, real_folders_.of(path), own, use);
  if (S_ISREG(own.st_mode)) {
    if (use == Use::kIncluded && add_by_its_folder(path, own)) return;
    return add_existing(path, path_from(real_folders_.of(parent_path(path)), base_name(path)), own,
                        use);
  }
  if (const auto status = status_of(path))
    return add_existing(path, real_path(path).value_or(path), *status, use);
  if (const auto target = read_link(path); target && links < kDeepestLinks)
    add(path_from(parent_path(path), *target), use, links + 1);
  add_absent(path, use, links);
}

void Collector::add_library(const std::string& path) {
  if (!is_system_path(path)) return add(path, Use::kSearched);
  if (claims_.contains(path)) return;
  if (const auto status = status_of(path)) claim(path, *status, Need::kCopy, 0);
  // The loader would prefer a library of that name there.
  add(path_from("/usr/local/lib", base_name(path)), Use::kSearched);
}

void Collector::add_bare_folder(const std::string& folder) {
  const std::string path = path_from(directory_, folder);
  if (!claims_.contains(path) && status_of(path)) add_parent(path_from(path, "."), Use::kRead, 0);
}

void Collector::object(const std::string& reason) {
  if (objection_.empty()) objection_ = reason;
}

std::vector<FileClaim> Collector::finish(const Notes& notes) {
  std::vector<FileClaim> claims;
  for (auto& [path, claim] : claims_) {
    if (claim.need == Need::kCopy) claim.digest = customary_digest(path, notes);
    claim.rights = rights_at(path, claim.needed_rights);
    claims.push_back(std::move(claim));
  }
  return claims;
}

FileClaim& Collector::claim(const std::string& path, const struct stat& status, Need need,
                            int rights) {
  const FileClaim fresh{need, path, status.st_dev, status.st_ino};
  FileClaim& kept = claims_.try_emplace(path, fresh).first->second;
  if (need != Need::kSame) return kept;
  kept.need = need;
  kept.needed_rights |= rights;
  return kept;
}

void Collector::add_existing(const std::string& path, const std::string& real,
                             const struct stat& status, Use use) {
  if (universal_device(status)) return;
  if (is_kernel_path(real) || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
    return object(of_kernel(path));
  const bool copy = copy_will_do(real, use);
  FileClaim& made = claim(path, status, copy ? Need::kCopy : Need::kSame, rights_for(use, status));
  if (S_ISDIR(status.st_mode)) {
    if (!std::exchange(made.with_mounts, true)) add_mounts_beneath(real, use);
  } else if (may_write(use) && !copy) {
    add_parent(path, use, 0);  // where a compressor puts its output
  }
}

void Collector::add_absent(const std::string& path, Use use, int links) {
  if (use == Use::kSearched || use == Use::kIncluded || !add_parent(path, use, links))
    claims_.try_emplace(path, FileClaim{Need::kAbsent, path});
}

// Claims the nearest folder that exists, unless that is a system folder which will not change.
bool Collector::add_parent(const std::string& path, Use use, int links) {
  std::string folder = parent_path(path);
  std::optional<struct stat> status;
  for (; folder != directory_ && !(status = status_of(folder)); folder = parent_path(folder)) {
    if (read_link(folder)) add(folder, use, links + 1);
    if (folder == "/") return false;
  }
  if (folder == directory_) return true;
  const std::string& real = real_folders_.of(folder);
  if (is_kernel_path(real)) object(of_kernel(path));
  if (copy_will_do(real, use)) return false;
  claim(folder, *status, Need::kSame, rights_for(use, *status));
  return true;
}

// One claim serves the hundreds of headers that may lie in a folder.
bool Collector::add_by_its_folder(const std::string& path, const struct stat& status) {
  const std::string folder = parent_path(path);
  if (is_system_path(real_folders_.of(folder))) return false;
  add_bare_folder(folder);
  const auto claimed = claims_.find(folder);
  return claimed != claims_.end() && claimed->second.device == status.st_dev;
}

void Collector::add_mounts_beneath(const std::string& real, Use use) {
  if (mounts_.empty()) mounts_ = MountTable().points();
  for (const std::string& mount : mounts_) {
    if (mount != real && is_beneath(mount, real) && !claims_.contains(mount)) add(mount, use);
  }
}

}  // namespace lb::remote
