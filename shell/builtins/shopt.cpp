#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

constexpr size_t kNameColumn = 15;

}  // namespace

Outcome builtin_shopt(Shell& shell, Args args) {
  std::string letters;
  OptionReader reader(args, "opqsu");
  while (const char letter = reader.next()) letters += letter;
  const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
  const std::span<const Option> known = has('o') ? all_options() : all_shell_options();
  const auto is_on = [&](const Option& option) {
    return !option.flag || shell.options.*option.flag;
  };
  const auto show = [&](const Option& option) {
    if (has('q')) return;
    if (!has('p')) {
      shell.out << option.name
                << std::string(kNameColumn - std::min(kNameColumn, option.name.size()), ' ')
                << (is_on(option) ? "\ton\n" : "\toff\n");
    } else {
      shell.out << (has('o') ? (is_on(option) ? "set -o " : "set +o ")
                             : (is_on(option) ? "shopt -s " : "shopt -u "))
                << option.name << '\n';
    }
  };
  for (const Option& option : reader.operands().empty() ? known : known.first(0)) {
    if (!has(is_on(option) ? 'u' : 's')) show(option);
  }

  bool all_on = true;
  const int status = for_each_operand(shell, args, reader.operands(), [&](const std::string& name) {
    const auto option = std::ranges::find(known, name, &Option::name);
    if (option == known.end()) throw Error{name + ": unknown or unsupported option"};
    if (!has('s') && !has('u')) {
      show(*option);
      all_on &= is_on(*option);
    } else if (option->flag) {
      shell.options.*option->flag = has('s');
    } else if (has('u')) {
      throw Error{name + ": cannot be turned off"};
    }
  });
  return all_on ? status : kFailure;
}

}  // namespace lb::shell
