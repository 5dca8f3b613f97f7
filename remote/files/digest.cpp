#include "remote/files/digest.hpp"

#include <fcntl.h>

#include <set>

#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

constexpr size_t kMostFiles = 200'000;
constexpr uint64_t kMostBytes = uint64_t{2} << 30;
// A folder's own times do not show changes deep inside it, so it is walked again after this long.
constexpr std::chrono::seconds kFolderTrust{2};

class Hash {
 public:
  void add(std::string_view bytes) {
    value_ = (value_ ^ value_ >> 29) * kOdd + std::hash<std::string_view>()(bytes);
  }
  std::string text() const { return std::to_string(value_); }

 private:
  static constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t value_ = 0;
};

// Everything beneath a path, in a fixed order. Links are followed, into each folder once.
struct Listing {
  std::vector<std::string> files;
  Hash names;
  Hash stamps;
  uint64_t bytes = 0;
  std::set<std::pair<dev_t, ino_t>> folders;

  bool too_large() const { return files.size() > kMostFiles || bytes > kMostBytes; }

  void add(const std::string& path, const struct stat& status) {
    stamps.add(stamp_of(status));
    if (S_ISREG(status.st_mode)) {
      files.push_back(path);
      bytes += status.st_size;
    } else if (S_ISDIR(status.st_mode) && folders.emplace(status.st_dev, status.st_ino).second) {
      add_folder(path);
    }
  }

  void add_folder(const std::string& folder) {
    std::vector<std::string> entries = list_directory(folder);
    std::ranges::sort(entries);
    for (const std::string& name : entries) {
      const std::string path = path_from(folder, name);
      struct stat status {};
      if (too_large() || ::lstat(path.c_str(), &status) != 0) continue;
      names.add(path);
      if (S_ISLNK(status.st_mode)) {
        names.add(read_link(path).value_or(""));
        if (::stat(path.c_str(), &status) != 0) continue;
      }
      add(path, status);
    }
  }
};

bool add_contents(Hash& hash, const std::string& path, std::string& block) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  while (true) {
    const ssize_t got = ::read(file.get(), block.data(), block.size());
    if (got < 0) return false;
    hash.add({block.data(), static_cast<size_t>(got)});
    if (got == 0) return true;
  }
}

std::string hash_contents(const Listing& listing) {
  std::string block(size_t{1} << 16, '\0');
  Hash hash = listing.names;
  for (const std::string& file : listing.files) {
    if (!add_contents(hash, file, block)) return "";
  }
  return hash.text();
}

// A note holds the stamp of the path, that of everything beneath it, and the digest.
struct Known {
  std::string deep_stamp;
  std::string digest;
  bool current = false;
};

Known known_from(const std::optional<Notes::Note>& note, const struct stat& status) {
  if (!note) return {};
  const auto words = split_words(note->text, " ");
  if (words.size() < 2) return {};
  return {std::string(words[1]), std::string(words.size() > 2 ? words[2] : ""),
          words[0] == stamp_of(status) && (!S_ISDIR(status.st_mode) || note->age < kFolderTrust)};
}

std::string current_digest(const std::string& path, const std::optional<Notes::Note>& note) {
  const auto status = status_of(path);
  const Known known = status ? known_from(note, *status) : Known();
  return known.current ? known.digest : "";
}

}  // namespace

std::string customary_digest(const std::string& path, const Notes& notes) {
  const auto note = notes.recall("digest " + path);
  if (!note) return "";
  const std::string digest = current_digest(path, note);
  return digest.empty() ? digest_of(path, notes) : digest;
}

std::string digest_of(const std::string& path, const Notes& notes) {
  const std::string key = "digest " + path;
  if (std::string digest = current_digest(path, notes.recall(key)); !digest.empty()) return digest;
  const Fd turn = notes.hold(key);
  const auto status = status_of(path);
  if (!status || !(S_ISREG(status->st_mode) || S_ISDIR(status->st_mode))) return "";
  Known known = known_from(notes.recall(key), *status);
  if (known.current) return known.digest;

  Listing listing;
  listing.add(path, *status);
  if (listing.stamps.text() != known.deep_stamp) {
    known.digest = listing.too_large() ? "" : hash_contents(listing);
  }
  notes.write(key, stamp_of(*status) + ' ' + listing.stamps.text() + ' ' + known.digest);
  return known.digest;
}

}  // namespace lb::remote
