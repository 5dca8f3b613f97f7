#include "shell/exec/functions.hpp"

#include "parser/printer.hpp"
#include "parser/walk.hpp"
#include "shell/exec/exported_functions.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

[[noreturn, gnu::noinline]] void refuse_depth() {
  throw Error{"calls nested more than " + std::to_string(Shell::kMaxDepth) + " deep", kMisuse};
}

[[gnu::noinline]] void restore_options(Shell& shell, const Options& saved) {
  for (const Option& option : all_options()) {
    if (option.flag != &Options::monitor) shell.options.*option.flag = saved.*option.flag;
  }
}

void require_writable(const Symbol& symbol) {
  if (symbol.function.readonly) throw Error{symbol.text + ": is a read-only function"};
}

void remember_programs(Shell& shell, const parser::Command& command) {
  if (command.kind == parser::Command::Kind::Simple) {
    parser::Name* name = command.as<parser::SimpleCommand>().name;
    if (name && !symbol_of(name).builtin) shell.programs.find(name->text);
  }
  parser::all_children(command, [&](const parser::Command& child) {
    remember_programs(shell, child);
    return true;
  });
}

}  // namespace

Outcome define_function(Shell& shell, const parser::FunctionDefinition& definition) {
  Symbol& symbol = symbol_of(definition.name);
  if (symbol.builtin && symbol.builtin->is(Builtin::kSpecial)) {
    shell.set_line(definition.line);
    throw Error{symbol.text + ": a special built-in cannot be redefined", kMisuse};
  }
  if (symbol.function.readonly) shell.set_line(definition.line);
  require_writable(symbol);
  symbol.function.body = {definition.tree->shared_from_this(), definition.body};
  symbol.function.source_name = shell.frame.source_name;
  if (symbol.function.exported) export_function(shell, symbol, true);
  ++shell.function_changes;
  if (shell.options.hashall) remember_programs(shell, *definition.body);
  return {};
}

void remove_function(Shell& shell, Symbol& symbol) {
  require_writable(symbol);
  if (symbol.function.exported) export_function(shell, symbol, false);
  symbol.function = {};
  ++shell.function_changes;
}

std::string print_function(const Symbol& symbol) {
  return symbol.text + " () \n" + parser::print_function_body(*symbol.function.body);
}

int deeper(const Shell& shell) {
  if (shell.frame.depth >= Shell::kMaxDepth) refuse_depth();
  require_stack(shell);
  return shell.frame.depth + 1;
}

Outcome call_function(Shell& shell, const Symbol& name, Fields& fields, Then then) {
  const Function& function = name.function;
  const Call call{name.text, function.source_name, shell.line, shell.frame.call};
  const auto body = function.body;  // the function may redefine itself
  Variables::Scope locals(shell.variables);
  Outcome outcome;
  TracingTraps own_traps = 0;
  {
    const Override frame(shell.frame, {.depth = deeper(shell),
                                       .locals_mark = locals.mark(),
                                       .source_name = function.source_name,
                                       .call = &call,
                                       .traps = 0});
    const Override arguments(shell.positional, {fields, 1});
    outcome = execute(shell, *body, then);
    if (outcome.jump == Jump::Return) outcome.jump = Jump::None;
    if (shell.traps.tracing() != 0 && !outcome.jumps()) [[unlikely]] {
      outcome = run_tracing_trap(shell, kReturnCondition, outcome);
    }
    own_traps = shell.frame.traps;
  }
  shell.frame.traps |= own_traps;
  if (call.options_to_restore) restore_options(shell, *call.options_to_restore);
  if (outcome.jump == Jump::Return) outcome.jump = Jump::None;
  if (outcome.jump == Jump::Exit) locals.leave_open();  // the EXIT trap still sees them
  return outcome;
}

}  // namespace lb::shell
