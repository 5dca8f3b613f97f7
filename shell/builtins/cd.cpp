// cd and pwd.
#include <climits>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

struct Target {
  std::string path;
  bool announce = false;
};

const std::string& required_value(Shell& shell, const std::string& name) {
  const std::string& text = shell.value_of(name).text();
  if (text.empty()) throw Error{name + " is not set"};
  return text;
}

Target choose_target(Shell& shell, Args operands) {
  if (!operands.empty() && operands[0] == "-") return {required_value(shell, "OLDPWD"), true};
  Target target{operands.empty() ? required_value(shell, "HOME") : operands[0]};
  if (target.path.empty()) {
    if (shell.options.posix) throw Error{"the name of the directory is empty"};
    return {"."};  // as in cd "$(git rev-parse --show-cdup)"
  }
  const std::string first = target.path.substr(0, target.path.find('/'));
  const std::string& folders = shell.value_of("CDPATH").text();
  if (first.empty() || first == "." || first == ".." || folders.empty()) return target;
  search_path(folders, std::string(target.path),
              [&](std::string_view folder, const std::string& path) {
                if (!is_directory(path)) return false;
                target = {path, !folder.empty()};
                return true;
              });
  return target;
}

// For a path that may be too long for the kernel but lies beneath the working directory.
std::string usable_form(const Shell& shell, const std::string& path) {
  const bool beneath = path.size() >= PATH_MAX && (path + '/').starts_with(shell.directory + '/');
  return beneath ? '.' + path.substr(shell.directory.size()) : path;
}

// Removes . and .. by their text. What precedes a .. has to be a directory.
std::optional<std::string> canonical(const Shell& shell, std::string_view path) {
  std::string result;
  while (!path.empty()) {
    const std::string_view component = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(component.size() + 1, path.size()));
    if (component == "..") {
      if (result.empty()) continue;
      errno = ENOTDIR;
      if (result != shell.directory && !is_directory(usable_form(shell, result)))
        return std::nullopt;
      result.resize(result.rfind('/'));
    } else if (!component.empty() && component != ".") {
      result.append("/").append(component);
    }
  }
  return result.empty() ? "/" : result;
}

}  // namespace

Outcome builtin_cd(Shell& shell, Args args) {
  bool physical = shell.options.physical;
  bool needs_name = false;
  OptionReader options(args, "LPe");
  while (const char letter = options.next()) {
    needs_name |= letter == 'e';
    if (letter != 'e') physical = letter == 'P';
  }
  require_at_most(options.operands(), 1);
  const Target target = choose_target(shell, options.operands());
  const bool absolute = target.path.starts_with('/');
  physical |= !absolute && shell.directory.empty();

  auto path = physical
                  ? target.path
                  : canonical(shell, absolute ? target.path : shell.directory + '/' + target.path);
  if (!path || ::chdir(usable_form(shell, *path).c_str()) != 0) {
    throw system_error(target.path, physical && needs_name ? kMisuse : kFailure);
  }
  if (physical) path = physical_directory();
  const Value& named = shell.value_of("PWD");
  const std::string old = named.is_set() ? named.text() : shell.directory;
  shell.directory = path.value_or("");
  shell.assign("OLDPWD", old);
  shell.assign("PWD", shell.directory);
  if (target.announce && path) shell.out << *path << '\n';
  if (!path && needs_name) throw Error{"cannot find the name of the new directory"};
  return {};
}

Outcome builtin_pwd(Shell& shell, Args args) {
  bool physical = shell.options.physical;
  OptionReader options(args, "LP");
  while (const char letter = options.next()) physical = letter == 'P';
  const bool known = !physical && !shell.directory.empty();
  auto path =
      known && names_working_directory(shell.directory) ? shell.directory : physical_directory();
  if (!path && known) path = shell.directory;  // it has been removed
  if (!path) throw system_error("cannot find the name of the directory");
  shell.out << *path << '\n';
  return {};
}

}  // namespace lb::shell
