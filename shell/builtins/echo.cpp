#include "parser/escapes.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

bool is_option_group(std::string_view arg) {
  return arg.size() > 1 && arg[0] == '-' &&
         arg.find_first_not_of("neE", 1) == std::string_view::npos;
}

}  // namespace

// In POSIX mode it is XSI's echo, with a leading -n as well. Otherwise escapes need -e.
Outcome builtin_echo(Shell& shell, Args args) {
  Args operands = args.subspan(1);
  bool newline = true;
  bool escapes = shell.options.posix || shell.options.xpg_echo;
  if (shell.options.posix) {
    newline = operands.empty() || operands[0] != "-n";
    if (!newline) operands = operands.subspan(1);
  } else {
    for (; !operands.empty() && is_option_group(operands[0]); operands = operands.subspan(1)) {
      for (const char letter : std::string_view(operands[0]).substr(1)) {
        newline &= letter != 'n';
        if (letter != 'n') escapes = letter == 'e';
      }
    }
  }
  const auto dialect = shell.options.posix ? parser::Escapes::PosixEcho : parser::Escapes::Echo;
  for (const std::string& operand : operands) {
    if (&operand != operands.data()) shell.out << ' ';
    if (!escapes) {
      shell.out << operand;
    } else if (!parser::append_unescaped(operand, dialect, shell.out.buffer())) {
      return {};
    }
  }
  if (newline) shell.out << '\n';
  return {};
}

}  // namespace lb::shell
