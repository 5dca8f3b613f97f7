#include "remote/files/inspector.hpp"

#include "base/paths.hpp"
#include "remote/files/digest.hpp"
#include "remote/files/refresh.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

using wire::FileClaim;
using Need = FileClaim::Need;

// Device numbers can be reused after an unmount, so a proof does not last for ever.
constexpr std::chrono::seconds kProofLasts{300};
constexpr std::chrono::seconds kDisproofLasts{20};

std::string not_shared(const std::string& path) { return in_quotes(path) + " is not shared"; }

}  // namespace

Inspector::Inspector(const MachineDir& dir, MountTable& mounts, std::string origin_kernel, Ask ask)
    : notes_(dir),
      mounts_(mounts),
      origin_kernel_(std::move(origin_kernel)),
      same_kernel_(!origin_kernel_.empty() && origin_kernel_ == kernel_id()),
      ask_(std::move(ask)) {}

std::string Inspector::check(const FileClaim& claim) {
  if (!same_kernel_) refresh_path(claim.path);
  return compare(claim, status_of(claim.path));
}

std::string Inspector::compare(const FileClaim& claim, const std::optional<struct stat>& here) {
  if (claim.need == Need::kAbsent) return here ? in_quotes(claim.path) + " exists only there" : "";
  if (!here) return not_shared(claim.path);
  if (claim.need == Need::kSame && !prove_same(claim, *here)) return not_shared(claim.path);
  // As under a read-only mount, or with other groups.
  if (rights_at(claim.path, claim.needed_rights) != claim.rights)
    return "the user has other rights to " + in_quotes(claim.path) + " there";
  return "";
}

std::string Inspector::check(const wire::TaskRequest& task) {
  if (!task.system.empty()) {
    const std::string system = signature_for(task.program, task.environment);
    if (system != task.system) return "its system is " + system + ", not " + task.system;
  }
  if (!same_kernel_) refresh_claimed(task.claims);
  std::vector<FileClaim> copies;
  for (const FileClaim& claim : task.claims) {
    const auto here = status_of(claim.path);
    if (std::string reason = compare(claim, here); !reason.empty()) return reason;
    const auto mount = claim.with_mounts ? unclaimed_mount(claim, task.claims) : std::nullopt;
    if (claim.need == Need::kCopy) {
      if (mount || !here || !is_same(*here, claim.device, claim.inode)) copies.push_back(claim);
    } else if (mount) {
      return not_shared(*mount);
    }
  }
  return check_copies(std::move(copies));
}

bool Inspector::is_same(const struct stat& here, uint64_t device, uint64_t inode) const {
  if (here.st_ino != inode) return false;
  return (same_kernel_ && here.st_dev == device) || recall_proof(proof_key(here, device)) == true;
}

std::string Inspector::proof_key(const struct stat& here, uint64_t device) const {
  return "shared " + origin_kernel_ + ' ' + std::to_string(device) + ' ' + kernel_id() + ' ' +
         std::to_string(here.st_dev);
}

std::optional<bool> Inspector::recall_proof(const std::string& key) const {
  const auto note = notes_.recall(key);
  if (!note) return std::nullopt;
  const bool shared = note->text == "yes";
  return note->age < (shared ? kProofLasts : kDisproofLasts) ? std::optional(shared) : std::nullopt;
}

// Equal inode numbers mean the same file only on the same file system, and a cloned disk has them
// too. So the file system itself is tested, once.
bool Inspector::prove_same(const FileClaim& claim, const struct stat& here) {
  if (is_same(here, claim.device, claim.inode)) return true;
  if (here.st_ino != claim.inode) return false;
  const std::string key = proof_key(here, claim.device);
  if (const auto known = recall_proof(key)) return *known;
  const std::optional<bool> shared = probe(claim, here);
  if (shared) notes_.write(key, *shared ? "yes" : "no");
  return shared.value_or(false);
}

// No value if the origin could write nowhere near this path, which says nothing of other paths.
std::optional<bool> Inspector::probe(const FileClaim& claim, const struct stat& here) {
  std::optional<bool> seen;
  // The pool's own folder is tried first, since a probe there disturbs nobody.
  for (const char* place : {"probe-pool", "probe-near"}) {
    const std::string path = ask_({wire::Line::of(place, claim.path)})[0];
    seen.reset();
    if (path.empty()) continue;
    refresh_path(path);
    const auto status = status_of(path);
    seen = status && status->st_dev == here.st_dev;
    if (*seen) break;
  }
  ask_({});  // the task must not find the probe
  return seen;
}

std::optional<std::string> Inspector::unclaimed_mount(const FileClaim& claim,
                                                      std::span<const FileClaim> all) {
  const std::string& folder = real_folders_.of(claim.path);
  for (const std::string& mount : mounts_.points()) {
    if (mount == folder || !is_beneath(mount, folder)) continue;
    if (std::ranges::find(all, mount, &FileClaim::path) == all.end()) return mount;
  }
  return std::nullopt;
}

std::string Inspector::check_copies(std::vector<FileClaim> copies) {
  std::vector<wire::Line> questions;
  for (const FileClaim& claim : copies) {
    if (claim.digest.empty()) questions.push_back(wire::Line::of("digest", claim.path));
  }
  const auto answers = questions.empty() ? std::vector<std::string>() : ask_(std::move(questions));
  auto answer = answers.begin();
  for (FileClaim& claim : copies) {
    if (claim.digest.empty()) claim.digest = *answer++;
    if (claim.digest.empty()) return in_quotes(claim.path) + " cannot be compared";
    if (claim.digest != digest_of(claim.path, notes_))
      return in_quotes(claim.path) + " differs there";
  }
  return "";
}

}  // namespace lb::remote
