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
// The first executable file of that name in a list such as PATH.
std::optional<std::string> find_program(std::string_view name, std::string_view search_path);
// A program that is installed in the same folder as the running one.
std::string sibling_program(std::string_view name);
// Readers see the old contents or the new, never a part. Only the owner may read the file.
bool replace_file(const std::string& path, std::string_view contents);

}  // namespace lb
