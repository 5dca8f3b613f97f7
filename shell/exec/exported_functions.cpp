#include "shell/exec/exported_functions.hpp"

#include "parser/parser.hpp"
#include "parser/printer.hpp"

namespace lb::shell {
namespace {

constexpr std::string_view kPrefix = "BASH_FUNC_";
constexpr std::string_view kSuffix = "%%";
constexpr std::string_view kValueStart = "%%=() {";

// An entry that is anything but one definition of that name is left to the programs that know it.
void import_function(Shell& shell, const std::string& name, std::string_view value) {
  const std::string text = name + ' ' + std::string(value);
  parser::StringSource source(text);
  parser::Parser parser(shell.parsing, source);
  const Override groups(shell.options.extglob, true);  // it may have been on for the exporter
  try {
    const auto command = parser.next_command();
    if (!command || command->kind != parser::Command::Kind::FunctionDefinition ||
        parser.next_command())
      return;
    const auto& definition = command->as<parser::FunctionDefinition>();
    Symbol& symbol = symbol_of(definition.name);
    if (symbol.text != name || (symbol.builtin && symbol.builtin->is(Builtin::kSpecial))) return;
    symbol.function = {.body = {command, definition.body}, .exported = true};
  } catch (const parser::SyntaxError&) {
    return;
  }
}

}  // namespace

void export_function(Shell& shell, Symbol& symbol, bool on) {
  if (on && symbol.text.find_first_of("/=") != std::string::npos)
    throw Error{symbol.text + ": a function of that name cannot be exported"};
  symbol.function.exported = on;
  const std::string name = std::string(kPrefix).append(symbol.text).append(kSuffix);
  if (!on) return shell.variables.set_foreign_entry(name, std::nullopt);
  shell.variables.set_foreign_entry(name,
                                    "() " + parser::print_function_body(*symbol.function.body));
}

void import_functions(Shell& shell) {
  for (const std::string_view entry : shell.variables.foreign_entries()) {
    const size_t end = entry.find(kValueStart);
    if (!entry.starts_with(kPrefix) || end == std::string_view::npos || entry.find('/') < end)
      continue;
    if (::getuid() != ::geteuid() || ::getgid() != ::getegid()) return;
    import_function(shell, std::string(entry.substr(kPrefix.size(), end - kPrefix.size())),
                    entry.substr(end + kSuffix.size() + 1));
  }
}

}  // namespace lb::shell
