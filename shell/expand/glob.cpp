#include "shell/expand/glob.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/fd.hpp"
#include "parser/case_folding.hpp"
#include "parser/escapes.hpp"
#include "parser/pattern.hpp"
#include "parser/pattern_list.hpp"
#include "shell/os/signals.hpp"
#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

// A wildcard component, and the ordinary text between it and the next.
struct Component {
  parser::Pattern pattern;
  std::string suffix;
  bool is_recursive = false;  // ** under globstar
};

// Returns the ordinary text before the first wildcard component.
std::string split_components(std::string_view pattern, const Options& options, Locale& locale,
                             std::vector<Component>& components) {
  std::string prefix;
  parser::Pattern compiled;
  while (true) {
    std::string_view source = pattern.substr(0, pattern.find('/'));
    const bool last = source.size() == pattern.size();
    pattern.remove_prefix(source.size() + (last ? 0 : 1));
    if (!last && parser::ends_in_escape(source)) source.remove_suffix(1);  // \/ is still a slash
    compiled.compile(source, options.extglob);
    const bool literal = compiled.is_literal();
    if (!literal && options.nocaseglob)
      compiled.compile(parser::ignoring_case(source, locale), options.extglob);
    if (!literal) components.push_back({compiled, "", options.globstar && source == "**"});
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

// Calls `visit(name, type)` for each entry. Closes the directory before it returns.
template <typename Visit>
void list_directory(const std::string& directory, Visit visit) {
  const Fd folder(
      ::open(directory.empty() ? "." : directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return;
  alignas(dirent64) char block[32768];
  for (ssize_t size = 0; (size = ::getdents64(folder.get(), block, sizeof block)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block + offset);
      offset += entry->d_reclen;
      visit(std::string_view(entry->d_name), entry->d_type);
    }
  }
}

class Search {
 public:
  Search(const Options& options, bool has_ignored, Locale& locale, Fields& paths)
      : options_(options),
        shows_hidden_(options.dotglob || has_ignored),
        skips_dots_(options.globskipdots || has_ignored),
        locale_(locale),
        paths_(paths) {}

  // Adds the paths in one directory that the component matches.
  void match(const std::string& directory, const Component& component, bool last) {
    heed_keyboard(options_);
    if (component.is_recursive) return match_recursively(directory, component.suffix, last);
    const bool wants_hidden = component.pattern.starts_with_period();
    list_directory(directory, [&](std::string_view name, unsigned char type) {
      if ((!wants_hidden && is_hidden(name)) || (!component.suffix.empty() && type == DT_REG))
        return;
      if ((skips_dots_ && is_dots(name)) || !component.pattern.matches(name, locale_)) return;
      const std::string& path =
          paths_.add().append(directory).append(name).append(component.suffix);
      const bool certain = component.suffix.empty() || (component.suffix == "/" && type == DT_DIR);
      if (last && !certain && !exists(path)) paths_.remove_last();
    });
  }

 private:
  static bool is_dots(std::string_view name) { return name == "." || name == ".."; }
  bool is_hidden(std::string_view name) const {
    return name[0] == '.' && (!shows_hidden_ || is_dots(name));
  }

  // Any number of directories, not through symbolic links; at the end of a pattern, files too.
  void match_recursively(const std::string& top, const std::string& suffix, bool last) {
    for (std::vector<std::string> pending{top}; !pending.empty();) {
      const std::string directory = std::move(pending.back());
      pending.pop_back();
      heed_keyboard(options_);
      if (!suffix.empty() || directory == top) {
        const std::string& path = paths_.add() = directory + suffix.substr(suffix.empty() ? 0 : 1);
        if (last && !exists(path)) paths_.remove_last();
      }
      list_directory(directory, [&](std::string_view name, unsigned char type) {
        if (is_hidden(name)) return;
        const std::string path = directory + std::string(name);
        if (suffix.empty()) paths_.add() = path;
        struct stat info;
        if (type == DT_DIR ||
            (type == DT_UNKNOWN && ::lstat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode)))
          pending.push_back(path + '/');
      });
    }
  }

  const Options& options_;
  bool shows_hidden_;
  bool skips_dots_;
  Locale& locale_;
  Fields& paths_;
};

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

// A slash is matched only by a slash.
Fields without_ignored(Fields paths, std::string_view ignored, bool extended, Locale& locale) {
  parser::Pattern pattern;
  for (const std::string_view source : parser::split_patterns(ignored)) {
    pattern.compile(source, extended);
    Fields kept;
    for (std::string& path : paths.view()) {
      if (std::ranges::count(path, '/') > std::ranges::count(source, '/') ||
          !pattern.matches(path, locale))
        kept.add().swap(path);
    }
    paths = std::move(kept);
  }
  return paths;
}

size_t common_prefix_length(std::span<const std::string> paths) {
  std::string_view common = paths.front();
  for (const std::string& path : paths) {
    common = {common.begin(), std::ranges::mismatch(common, path).in1};
  }
  return common.size();
}

}  // namespace

void heed_keyboard(const Options& options) {
  if (options.interactive && is_pending(SIGINT)) throw interruption(SIGINT);
}

Globbed glob(std::string_view pattern, const Options& options, Locale& locale, Fields& fields,
             std::string_view ignored) {
  std::vector<Component> components;
  Fields paths;
  paths.add() = split_components(pattern, options, locale, components);
  if (components.empty()) return Globbed::NotAPattern;
  Fields directories;
  for (const Component& component : components) {
    std::swap(directories, paths);
    paths.clear();
    for (const std::string& directory : directories.view()) {
      Search(options, !ignored.empty(), locale, paths)
          .match(directory, component, &component == &components.back());
    }
  }
  paths = without_ignored(std::move(paths), ignored, options.extglob, locale);
  if (paths.size() == 0) return Globbed::Nothing;
  add_sorted(paths.view(), common_prefix_length(paths.view()), locale, fields);
  return Globbed::Paths;
}

}  // namespace lb::shell
