// File names and folders, without std::filesystem, which would slow the shell's start.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lb {

std::string_view base_name(std::string_view path);
// "/" for "/" and "/a", "." for "a".
std::string parent_path(std::string_view path);
// `path` itself if it is absolute.
std::string path_from(std::string_view directory, std::string_view path);
// True for the directory itself too.
bool is_beneath(std::string_view path, std::string_view directory);

std::optional<struct stat> status_of(const std::string& path);
bool same_file(const struct stat& one, const struct stat& other);
std::optional<std::string> read_link(const std::string& path);
std::optional<std::string> real_path(const std::string& path);
// Without "." and "..", and empty if it cannot be read.
std::vector<std::string> list_directory(const std::string& path);
// The first bytes of a file, or none. It does not wait for a named pipe.
std::string read_start(const std::string& path, size_t most);

// Where execvp looks when PATH is not set.
constexpr std::string_view kDefaultSearchPath = "/bin:/usr/bin";

// Calls `visit(folder, path)` for the name in each folder of a list like PATH, until that returns
// true. An empty folder is the working directory.
template <typename Visit>
bool search_path(std::string_view folders, std::string_view name, Visit visit) {
  std::string path;
  while (true) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    path.assign(folder.empty() ? "." : folder);
    if (!path.ends_with('/')) path += '/';
    if (visit(folder, path.append(name))) return true;
    if (folder.size() == folders.size()) return false;
    folders.remove_prefix(folder.size() + 1);
  }
}

bool is_executable_file(const std::string& path);
// The first executable file of that name in a list such as PATH; none if that is empty.
std::optional<std::string> find_program(std::string_view name, std::string_view folders);
// A program that is installed in the same folder as the running one.
std::string sibling_program(std::string_view name);
struct FileTerms {
  mode_t mode = 0600;
  std::optional<uid_t> owner;
  bool durable = false;  // it is on the disk before it takes the old one's place
};

// Readers see the old file or the new, never a part. A failure leaves its cause in errno.
bool replace_file(const std::string& path, std::string_view contents, const FileTerms& terms = {});

}  // namespace lb
