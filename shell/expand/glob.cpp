#include "shell/expand/glob.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/fd.hpp"
#include "parser/pattern.hpp"

namespace lb::shell {
namespace {

// A wildcard component, and the ordinary text between it and the next.
struct Component {
  parser::Pattern pattern;
  std::string suffix;
};

// Returns the ordinary text before the first wildcard component.
std::string split_components(std::string_view pattern, std::vector<Component>& components) {
  std::string prefix;
  parser::Pattern compiled;
  while (true) {
    std::string_view source = pattern.substr(0, pattern.find('/'));
    const bool last = source.size() == pattern.size();
    pattern.remove_prefix(source.size() + (last ? 0 : 1));
    const size_t backslashes = source.size() - (source.find_last_not_of('\\') + 1);
    if (!last && backslashes % 2 == 1) source.remove_suffix(1);  // an escaped slash is a slash
    compiled.compile(source);
    const bool literal = compiled.is_literal();
    if (!literal) components.push_back({compiled, ""});
    std::string& text = components.empty() ? prefix : components.back().suffix;
    if (literal) text += compiled.literals();
    if (last) return prefix;
    text += '/';
  }
}

bool exists(const std::string& path) {
  struct stat info;
  return ::lstat(path.c_str(), &info) == 0;
}

// Adds the paths in one directory that the component matches.
void match_directory(const std::string& directory, const Component& component, bool last,
                     Locale& locale, Fields& paths) {
  const Fd folder(
      ::open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return;
  const bool wants_hidden = component.pattern.starts_with_period();
  alignas(dirent64) char block[32768];
  for (ssize_t size = 0; (size = ::getdents64(folder.get(), block, sizeof block)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block + offset);
      offset += entry->d_reclen;
      const std::string_view name = entry->d_name;
      if (name[0] == '.' && !wants_hidden) continue;
      if (!component.suffix.empty() && entry->d_type == DT_REG) continue;
      if (!component.pattern.matches(name, locale)) continue;
      const std::string& path = paths.add().append(directory).append(name).append(component.suffix);
      const bool certain =
          component.suffix.empty() || (component.suffix == "/" && entry->d_type == DT_DIR);
      if (last && !certain && !exists(path)) paths.remove_last();
    }
  }
}

// Moving strings about costs more than comparing them, so this orders pointers.
void add_sorted(std::span<std::string> paths, size_t common_prefix, Locale& locale,
                Fields& fields) {
  struct Key {
    uint64_t start;  // the first bytes that can differ, as a number that sorts as they do
    std::string* path;
  };
  std::vector<Key> keys;
  keys.reserve(paths.size());
  for (std::string& path : paths) {
    uint64_t start = 0;
    std::memcpy(&start, path.data() + common_prefix,
                std::min(sizeof start, path.size() - common_prefix));
    keys.push_back({be64toh(start), &path});
  }
  if (paths.size() > 1 && locale.collates()) {
    std::ranges::sort(keys, [](const Key& a, const Key& b) {
      const int order = std::strcoll(a.path->c_str(), b.path->c_str());
      return order != 0 ? order < 0 : *a.path < *b.path;
    });
  } else {
    std::ranges::sort(keys, [](const Key& a, const Key& b) {
      return a.start != b.start ? a.start < b.start : *a.path < *b.path;
    });
  }
  for (const Key& key : keys) fields.add().swap(*key.path);
}

size_t common_prefix_length(std::span<const std::string> paths) {
  std::string_view common = paths.front();
  for (const std::string& path : paths) {
    common = {common.begin(), std::ranges::mismatch(common, path).in1};
  }
  return common.size();
}

}  // namespace

bool glob(std::string_view pattern, Locale& locale, Fields& fields) {
  std::vector<Component> components;
  Fields paths;
  paths.add() = split_components(pattern, components);
  if (components.empty()) return false;
  Fields directories;
  for (const Component& component : components) {
    std::swap(directories, paths);
    paths.clear();
    for (const std::string& directory : directories.view()) {
      match_directory(directory, component, &component == &components.back(), locale, paths);
    }
  }
  if (paths.size() == 0) return false;
  add_sorted(paths.view(), common_prefix_length(paths.view()), locale, fields);
  return true;
}

}  // namespace lb::shell
