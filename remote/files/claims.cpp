#include "remote/files/claims.hpp"

#include <fcntl.h>

#include <map>
#include <utility>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "remote/files/digest.hpp"
#include "remote/files/named_paths.hpp"
#include "remote/files/programs.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

using wire::FileClaim;
using Need = FileClaim::Need;

constexpr int kDeepestLinks = 40;
constexpr int kDeepestLists = 8;
constexpr off_t kLargestList = 4 << 20;

enum class Use {
  kSearched,  // read if it is there
  kRead,      // named, so it may also be a file to come
  kWritten,
};

class Collector {
 public:
  explicit Collector(std::string directory) : directory_(std::move(directory)) {}

  void add(const std::string& name, Use use, int links = 0) {
    const std::string path = path_from(directory_, name);
    if (names_descriptor(path)) return;
    struct stat own {};
    if (::lstat(path.c_str(), &own) != 0) return add_absent(path, use, links);
    if (S_ISREG(own.st_mode)) return add_existing(path, real_file(path), own, use);
    if (S_ISDIR(own.st_mode)) return add_existing(path, real_folder(path), own, use);
    if (const auto status = status_of(path))
      return add_existing(path, real_path(path).value_or(path), *status, use);
    if (const auto target = read_link(path); target && links < kDeepestLinks) {
      add(path_from(parent_path(path), *target), use, links + 1);
    }
    add_absent(path, use, links);
  }

  void add_command(Argv argv, int depth) {
    if (const auto option = machine_dependent_option(argv)) {
      object(in_quotes(*option) + " depends on the machine");
    }
    for (size_t i = 1; i < argv.size(); ++i) {
      const Use use = may_write(argv, i) ? Use::kWritten : Use::kRead;
      for (const std::string& path : paths_in_word(argv[i])) add(path, use);
    }
    for (const std::string& list : list_files(argv)) add_list(argv[0], list, depth);
  }

  void add_folder_with_mounts(const std::string& real, Use use) {
    if (mounts_.empty()) mounts_ = MountTable().points();
    for (const std::string& mount : mounts_) {
      if (mount != real && is_beneath(mount, real) && !claims_.contains(mount)) add(mount, use);
    }
  }

  const std::string& objection() const { return objection_; }

  std::vector<FileClaim> finish(const Notes& notes) {
    std::vector<FileClaim> claims;
    for (auto& [path, claim] : claims_) {
      if (claim.need == Need::kCopy) claim.digest = customary_digest(path, notes);
      claims.push_back(std::move(claim));
    }
    return claims;
  }

 private:
  void object(const std::string& reason) {
    if (objection_.empty()) objection_ = reason;
  }

  FileClaim& claim(const std::string& path, const struct stat& status, Need need) {
    const FileClaim fresh{need, path, status.st_dev, status.st_ino};
    FileClaim& kept = claims_.try_emplace(path, fresh).first->second;
    if (need == Need::kSame) kept.need = need;
    return kept;
  }

  // A copy will not do for a file that may change: the change would stay on the receiver.
  static bool copy_will_do(const std::string& real, Use use) {
    return is_system_path(real) && (use != Use::kWritten || ::access(real.c_str(), W_OK) != 0);
  }

  // Many arguments share a folder, and to resolve one takes a system call for each of its parts.
  const std::string& real_folder(const std::string& folder) {
    const auto [known, is_new] = real_folders_.try_emplace(folder);
    if (is_new) known->second = real_path(folder).value_or(folder);
    return known->second;
  }

  std::string real_file(const std::string& path) {
    return path_from(real_folder(parent_path(path)), base_name(path));
  }

  void add_existing(const std::string& path, const std::string& real, const struct stat& status,
                    Use use) {
    if (universal_device(status)) return;
    if (is_kernel_path(real) || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
      return object(in_quotes(path) + " belongs to this machine's kernel");
    }
    const bool copy = copy_will_do(real, use);
    FileClaim& made = claim(path, status, copy ? Need::kCopy : Need::kSame);
    if (S_ISDIR(status.st_mode)) {
      if (!std::exchange(made.with_mounts, true)) add_folder_with_mounts(real, use);
    } else if (use == Use::kWritten && !copy) {
      add_parent(path, use, 0);  // where a compressor puts its output
    }
  }

  void add_absent(const std::string& path, Use use, int links) {
    if (use == Use::kSearched || !add_parent(path, use, links)) {
      claims_.try_emplace(path, FileClaim{Need::kAbsent, path});
    }
  }

  // Claims the nearest folder that exists, unless that is a system folder which will not change.
  bool add_parent(const std::string& path, Use use, int links) {
    std::string folder = parent_path(path);
    std::optional<struct stat> status;
    for (; folder != directory_ && !(status = status_of(folder)); folder = parent_path(folder)) {
      if (read_link(folder)) add(folder, use, links + 1);
      if (folder == "/") return false;
    }
    if (folder == directory_) return true;
    const std::string& real = real_folder(folder);
    if (is_kernel_path(real)) object(in_quotes(path) + " belongs to this machine's kernel");
    if (copy_will_do(real, use)) return false;
    claim(folder, *status, Need::kSame);
    return true;
  }

  void add_list(const std::string& program, const std::string& list, int depth) {
    if (list == "-" || names_descriptor(list)) return object("it reads file names from its input");
    const auto status = status_of(list);
    if (!status || !S_ISREG(status->st_mode)) return;
    if (status->st_size > kLargestList || depth == kDeepestLists) {
      return object("the list " + in_quotes(list) + " is too long to check");
    }
    const std::string text = read_file(list).value_or("");
    std::vector<std::string> argv = {program};
    for (const std::string_view line : split_words(text, std::string_view("\r\n\0", 3))) {
      // A line may be one name with blanks in it, a checksum and a name, or several arguments.
      for (const std::string_view word : split_words(line, " \t")) argv.emplace_back(word);
      if (const size_t blank = line.find(' '); blank != std::string_view::npos) {
        argv.emplace_back(line);
        argv.emplace_back(line.substr(std::min(blank + 2, line.size())));
      }
    }
    add_command(argv, depth + 1);
  }

  std::string directory_;
  std::map<std::string, FileClaim> claims_;
  std::map<std::string, std::string> real_folders_;
  std::vector<std::string> mounts_;
  std::string objection_;
};

std::optional<std::string> interpreter_of(const std::string& script, std::string_view search_path) {
  char start[256];
  const Fd file(::open(script.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const std::string_view text(start, std::max<ssize_t>(::read(file.get(), start, sizeof start), 0));
  if (!text.starts_with("#!")) return std::nullopt;
  const auto words = split_words(text.substr(2, text.find('\n') - 2), " \t");
  if (words.size() > 1 && base_name(words[0]) == "env") return find_program(words[1], search_path);
  return words.empty() ? std::nullopt : std::optional<std::string>(words[0]);
}

}  // namespace

std::optional<FileClaim> claim_directory(bool pinned) {
  const auto path = real_path(".");
  const auto status = status_of(".");
  if (!path || !status) return std::nullopt;
  const bool own_copy = pinned && (*path == "/" || is_system_path(*path));
  return FileClaim{own_copy ? Need::kExists : Need::kSame, *path, status->st_dev, status->st_ino};
}

std::string claim_files(wire::TaskRequest& task, const std::string& directory,
                        std::span<const std::string> inputs, const Notes& notes) {
  const std::string_view search_path = find_variable(task.environment, "PATH").value_or("");
  Collector collector(directory);
  collector.add(directory, Use::kWritten);
  collector.add(task.program, Use::kRead);
  if (const auto interpreter = interpreter_of(task.program, search_path)) {
    collector.add(*interpreter, Use::kRead);
  }
  collector.add_command(task.argv, 0);
  for (const std::string& input : inputs) collector.add(input, Use::kWritten);
  if (const auto scratch = find_variable(task.environment, "TMPDIR");
      scratch && !scratch->empty()) {
    collector.add(std::string(*scratch), Use::kWritten);
  }
  for (const std::string& path : paths_in_environment(task.environment)) {
    collector.add(path, Use::kSearched);
  }
  if (is_compiler(task.program)) {
    for (const std::string& path : toolchain_of(task.program, task.argv, search_path)) {
      collector.add(path, Use::kSearched);
    }
  }
  task.claims = collector.finish(notes);
  task.system = system_signature(task.environment);
  return collector.objection();
}

}  // namespace lb::remote
