#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {

Outcome builtin_hash(Shell& shell, Args args) {
  auto& remembered = shell.programs.entries();
  OptionReader options(args, "r");
  while (options.next()) remembered.clear();
  if (options.operands().empty()) {
    for (const auto& [name, path] : remembered) shell.out << path << '\n';
  }
  return for_each_operand(shell, args, options.operands(), [&](const std::string& name) {
    const Symbol& symbol = shell.symbols.intern(name);
    if (symbol.builtin || symbol.function.body) return;
    remembered.erase(name);
    if (!is_executable_file(shell.programs.find(name))) throw Error{name + ": not found"};
  });
}

}  // namespace lb::shell
