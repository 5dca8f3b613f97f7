#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {

Outcome builtin_hash(Shell& shell, Args args) {
  auto& remembered = shell.programs.entries();
  char action = 0;
  OptionReader options(args, "drt");
  while ((action = options.next()) == 'r') remembered.clear();
  if (action != 0) options.next();
  if (options.operands().empty()) {
    for (const auto& [name, path] : remembered) shell.out << path << '\n';
  }
  return for_each_operand(shell, args, options.operands(), [&](const std::string& name) {
    if (action != 0) {
      if (!remembered.contains(name)) throw Error{name + ": not found"};
      if (action == 't') shell.out << remembered[name] << '\n';
      if (action == 'd') remembered.erase(name);
      return;
    }
    const Symbol& symbol = shell.symbols.intern(name);
    if (symbol.builtin || symbol.function.body) return;
    remembered.erase(name);
    if (!is_executable_file(shell.programs.find(name))) throw Error{name + ": not found"};
  });
}

}  // namespace lb::shell
