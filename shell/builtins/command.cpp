// command, builtin and type.
#include "parser/quote.hpp"
#include "parser/token.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/external.hpp"
#include "shell/exec/functions.hpp"
#include "shell/exec/simple_command.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

std::string locate(Shell& shell, const std::string& name, bool standard_path) {
  return standard_path ? search_program(kStandardPath, name) : shell.programs.find(name);
}

struct Description {
  std::string_view kind;  // for type -t
  std::string brief;      // for command -v
  std::string sentence;   // follows "NAME is "
};

void add_program(const Shell& shell, std::string path, std::vector<Description>& all) {
  if (!is_executable_file(path)) return;
  if (!path.starts_with('/') && shell.options.posix)
    path = shell.directory + '/' + path.substr(path.starts_with("./") ? 2 : 0);
  all.push_back({"file", path, path});
}

enum class Programs { First, FirstStandard, All };

// Everything that the name stands for, in the order of the search.
std::vector<Description> describe(Shell& shell, const std::string& name, Programs programs) {
  std::vector<Description> all;
  if (parser::classify_word(name, shell.options.posix) != parser::TokenKind::Word)
    all.push_back({"keyword", name, "a shell keyword"});
  if (const auto alias = shell.aliases.find(name); alias != shell.aliases.end()) {
    all.push_back({"alias", "alias " + name + '=' + parser::single_quoted(alias->second),
                   "an alias for " + alias->second});
  }
  const Symbol& symbol = shell.symbols.intern(name);
  const bool shows_body = shell.options.as_bash || (shell.is_prompting() && !shell.options.posix);
  if (symbol.function.body)
    all.push_back({"function", name,
                   shows_body ? "a function\n" + print_function(symbol) : "a shell function"});
  if (symbol.builtin)
    all.push_back(
        {"builtin", name,
         symbol.builtin->is(Builtin::kSpecial) ? "a special shell builtin" : "a shell builtin"});
  if (programs == Programs::All && name.find('/') == std::string::npos) {
    search_path(shell.programs.folders(), name,
                [&](std::string_view /*folder*/, const std::string& path) {
                  add_program(shell, path, all);
                  return false;
                });
  } else if (all.empty()) {
    add_program(shell, locate(shell, name, programs == Programs::FirstStandard), all);
  }
  return all;
}

// `letters` are the options of `type`.
int describe_as_type(Shell& shell, Args args, Args names, std::string_view letters,
                     Programs programs) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  const bool is_terse = has('t') || has('p') || has('P');
  bool all_found = true;
  for_each_operand(shell, args, names, [&](const std::string& name) {
    std::vector<Description> all = describe(shell, name, programs);
    std::erase_if(all, [&](const Description& each) {
      return (has('P') && each.kind != "file") || (has('f') && each.kind == "function");
    });
    all_found &= !all.empty();
    if (all.empty() && !is_terse) throw Error{name + ": not found"};
    for (const Description& each : std::span(all).first(has('a') || all.empty() ? all.size() : 1)) {
      if (!is_terse) shell.out << name << " is " << each.sentence << '\n';
      if (is_terse && (has('t') || each.kind == "file"))
        shell.out << (has('t') ? each.kind : each.brief) << '\n';
    }
  });
  return all_found ? 0 : kFailure;
}

Outcome run_as_regular(Shell& shell, const Builtin& builtin, Args command) {
  deeper(shell);
  Outcome outcome = run_builtin(shell, builtin, command, false);
  if (outcome.jump == Jump::Abort) outcome.jump = Jump::None;
  return outcome;
}

int describe_briefly(Shell& shell, Args names, Programs programs) {
  bool found_any = false;
  for (const std::string& name : names) {
    const std::vector<Description> all = describe(shell, name, programs);
    if (!all.empty()) shell.out << all[0].brief << '\n';
    found_any |= !all.empty();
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
  const Programs programs = standard_path ? Programs::FirstStandard : Programs::First;
  if (describes == 'v') return describe_briefly(shell, command, programs);
  if (describes == 'V') return describe_as_type(shell, args, command, "", programs);

  const Builtin* builtin = shell.symbols.intern(command[0]).builtin;
  if (!builtin) {
    return run_external(shell, locate(shell, command[0], standard_path), command, {},
                        Then::Continue);
  }
  return run_as_regular(shell, *builtin, command);
}

Outcome builtin_builtin(Shell& shell, Args args) {
  const Args command = after_double_dash(args);
  if (command.empty()) return {};
  const Builtin* builtin = shell.symbols.intern(command[0]).builtin;
  if (!builtin) throw Error{command[0] + ": not a built-in"};
  return run_as_regular(shell, *builtin, command);
}

Outcome builtin_type(Shell& shell, Args args) {
  std::string letters;
  OptionReader options(args, "afpPt");
  while (const char letter = options.next()) letters += letter;
  const bool needs_all = letters.find_first_of("afP") != std::string::npos;
  return describe_as_type(shell, args, options.operands(), letters,
                          needs_all ? Programs::All : Programs::First);
}

}  // namespace lb::shell
