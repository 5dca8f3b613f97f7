#include "remote/files/named_paths.hpp"

#include <climits>

#include "base/paths.hpp"
#include "base/words.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kSeparators = "=,:;@<>|()'\" \t\r\n";
// Their names end in PATH, but no command's result depends on them.
constexpr std::string_view kIdleVariables[] = {"CDPATH", "INFOPATH", "MAILPATH", "MANPATH",
                                               "WINDOWPATH"};

bool exists(std::string_view path) {
  struct stat status {};
  return ::lstat(std::string(path).c_str(), &status) == 0;
}

// In -Idir, -rodir and -isystem/dir, the value may begin after any of the letters.
void add_glued(std::string_view option, std::vector<std::string>& paths) {
  for (size_t start = 2; start < option.size() && start < 16; ++start) {
    const std::string_view value = option.substr(start);
    const std::string_view first_name = value.substr(0, value.find('/', 1));
    if (value != "/" && (exists(first_name) || (start == 2 && value[0] == '/'))) {
      paths.emplace_back(value);
      if (exists(value)) return;
    }
    if (std::isalpha(static_cast<unsigned char>(value[0])) == 0) return;
  }
}

void add_candidate(std::string_view word, std::vector<std::string>& paths) {
  if (word.empty() || word.size() >= PATH_MAX) return;
  paths.emplace_back(word);
  if (word[0] == '-') add_glued(word, paths);
}

}  // namespace

std::vector<std::string> paths_in_word(std::string_view word) {
  std::vector<std::string> paths;
  add_candidate(word, paths);
  if (word.find_first_of(kSeparators) == std::string_view::npos) return paths;
  if (const size_t equals = word.find('='); equals != std::string_view::npos) {
    add_candidate(word.substr(equals + 1), paths);
  }
  for (const std::string_view part : split_words(word, kSeparators)) {
    if (part != "/") add_candidate(part, paths);
  }
  return paths;
}

std::vector<std::string> paths_in_environment(std::span<const std::string> environment) {
  std::vector<std::string> paths;
  for (const std::string_view entry : environment) {
    const std::string_view name = entry.substr(0, entry.find('='));
    const bool searched =
        name.ends_with("PATH") && !name.starts_with("XDG_") && !contains(kIdleVariables, name);
    if (name == entry || !(searched || name == "GCC_EXEC_PREFIX")) continue;
    for (const std::string_view path : split_words(entry.substr(name.size() + 1), ":")) {
      // The program that PATH led to is compared by itself; the rest of /usr/bin need not match.
      if (name != "PATH" || !is_system_path(path)) paths.emplace_back(path);
    }
  }
  return paths;
}

}  // namespace lb::remote
