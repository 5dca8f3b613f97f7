#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/script.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

std::string find_script(const Shell& shell, const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  std::string found;
  const auto is_script = [&](std::string_view /*folder*/, const std::string& path) {
    found = path;
    return !is_directory(path) && may_access(path, R_OK);
  };
  if (search_path(shell.programs.folders(), name, is_script)) return found;
  if (!shell.options.posix && is_script("", name)) return found;
  throw Error{name + ": not found"};
}

}  // namespace

Outcome builtin_dot(Shell& shell, Args args) {
  const Args operands = operands_of(args);
  if (operands.empty()) throw Error{"needs the name of a file", kMisuse};
  const std::string path = find_script(shell, operands[0]);
  if (operands.size() == 1) return run_file(shell, path);
  Fields fields;
  const Override arguments(shell.positional, {fields, 0});
  shell.positional.assign(operands.subspan(1));
  return run_file(shell, path);
}

}  // namespace lb::shell
