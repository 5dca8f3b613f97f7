// command and type.
#include "parser/quote.hpp"
#include "parser/token.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/external.hpp"
#include "shell/exec/functions.hpp"
#include "shell/exec/simple_command.hpp"

namespace lb::shell {
namespace {

std::string find_program(Shell& shell, const std::string& name, bool standard_path) {
  return standard_path ? search_program(kStandardPath, name) : shell.programs.find(name);
}

struct Description {
  std::string brief;     // for command -v
  std::string sentence;  // follows "NAME is "
};

std::optional<Description> describe(Shell& shell, const std::string& name, bool standard_path) {
  if (parser::classify_word(name) != parser::TokenKind::Word) return {{name, "a shell keyword"}};
  if (const auto alias = shell.aliases.find(name); alias != shell.aliases.end()) {
    return {{"alias " + name + '=' + parser::single_quoted(alias->second),
             "an alias for " + alias->second}};
  }
  const Symbol& symbol = shell.symbols.intern(name);
  if (symbol.function.body) return {{name, "a shell function"}};
  if (symbol.builtin) {
    return {{name, symbol.builtin->is(Builtin::kSpecial) ? "a special shell builtin"
                                                         : "a shell builtin"}};
  }
  std::string path = find_program(shell, name, standard_path);
  if (!is_executable_file(path)) return std::nullopt;
  if (!path.starts_with('/') && shell.options.posix) {
    path = shell.directory + '/' + path.substr(path.starts_with("./") ? 2 : 0);
  }
  return {{path, path}};
}

int describe_in_sentences(Shell& shell, Args args, Args names, bool standard_path) {
  return for_each_operand(shell, args, names, [&](const std::string& name) {
    const auto description = describe(shell, name, standard_path);
    if (!description) throw Error{name + ": not found"};
    shell.out << name << " is " << description->sentence << '\n';
  });
}

int describe_briefly(Shell& shell, Args names, bool standard_path) {
  bool found_any = false;
  for (const std::string& name : names) {
    const auto description = describe(shell, name, standard_path);
    if (description) shell.out << description->brief << '\n';
    found_any |= description.has_value();
  }
  return found_any ? 0 : kFailure;
}

}  // namespace

Outcome builtin_command(Shell& shell, Args args) {
  bool standard_path = false;
  char describes = 0;
  OptionReader options(args, "pvV");
  while (const char letter = options.next()) {
    standard_path |= letter == 'p';
    if (letter != 'p') describes = letter;
  }
  const Args command = options.operands();
  if (command.empty()) return {};
  if (describes == 'v') return describe_briefly(shell, command, standard_path);
  if (describes == 'V') return describe_in_sentences(shell, args, command, standard_path);

  const Builtin* builtin = shell.symbols.intern(command[0]).builtin;
  if (!builtin) {
    return run_external(shell, find_program(shell, command[0], standard_path), command, {},
                        Then::Continue);
  }
  deeper(shell);
  Outcome outcome = run_builtin(shell, *builtin, command, false);
  if (outcome.jump == Jump::Abort) outcome.jump = Jump::None;
  return outcome;
}

Outcome builtin_type(Shell& shell, Args args) {
  return describe_in_sentences(shell, args, operands_of(args), false);
}

}  // namespace lb::shell
