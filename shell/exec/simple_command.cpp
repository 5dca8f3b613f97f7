#include "shell/exec/simple_command.hpp"

#include "base/words.hpp"
#include "parser/word_analysis.hpp"
#include "shell/exec/assignments.hpp"
#include "shell/exec/external.hpp"
#include "shell/exec/functions.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/routing.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/array_values.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using parser::SimpleCommand;

[[gnu::noinline]] Outcome fail_builtin(Shell& shell, const Builtin& builtin, const Error& error,
                                       bool is_special) {
  shell.out.take_error();
  heed_signals(shell);  // which is what broke a pipe, or cut a read short
  shell.report(std::string(builtin.name) + ": " + error.message);
  shell.out.take_error();
  return {error.status, is_special ? Jump::Abort : Jump::None};
}

[[gnu::noinline]] Outcome fail_to_write(Shell& shell, const Builtin& builtin, int error,
                                        bool is_special) {
  errno = error;
  return fail_builtin(shell, builtin, system_error("cannot write"), is_special);
}

// Bash treats the special built-ins like the others, but does not run on past a failed jump.
bool is_special(const Shell& shell, const Symbol& name) {
  static constexpr std::string_view kJumps[] = {"break", "continue", "exit", "return"};
  return name.builtin && name.builtin->is(Builtin::kSpecial) &&
         (!shell.options.as_bash || contains(kJumps, name.text));
}

// Outside POSIX mode, `IFS=, eval …` is meant as it would be for a function.
bool keeps_assignments(const Shell& shell, const Symbol& name) {
  if (shell.options.as_bash) return name.text == "export" || name.text == "readonly";
  return is_special(shell, name) &&
         (shell.options.posix || (name.text != "eval" && name.text != "."));
}

// Whether the command is `exec` with nothing to execute, whose redirections stay.
bool is_bare_exec(Args args) {
  while (args.size() > 1 &&
         (args[0] == "command" || args[0] == "builtin" || args[0] == "-p" || args[0] == "--")) {
    args = args.subspan(1);
  }
  return args[0] == "exec" && (args.size() == 1 || (args.size() == 2 && args[1] == "--"));
}

Outcome run_named(Shell& shell, const SimpleCommand& command, const Symbol& name, Fields& fields,
                  Then then) {
  if (name.function.body) return call_function(shell, name, fields, then);
  // So that `command program &` leaves no shell between $! and the program.
  if (then == Then::Exit && name.text == "command" && fields.size() > 1) {
    const Args rest = fields.view().subspan(1);
    if (!rest[0].starts_with('-') && !shell.symbols.intern(rest[0]).builtin)
      return run_external(shell, shell.programs.find(rest[0]), rest, command.redirections, then);
  }
  if (name.builtin)
    return run_builtin(shell, *name.builtin, fields.view(), is_special(shell, name));
  return run_external(shell, shell.programs.find(name.text), fields.view(), command.redirections,
                      then);
}

Outcome run_assignments(Shell& shell, const SimpleCommand& command, int trace_fd) {
  for (const parser::Assignment& assignment : command.assignments) assign(shell, assignment);
  if (shell.options.xtrace) trace_command(shell, command.assignments, {}, trace_fd);
  return shell.substitution_status;
}

// With redirections, assignments and tracing. `name` is null if the words came to nothing.
[[gnu::noinline]] Outcome run_in_full(Shell& shell, const SimpleCommand& command,
                                      const Symbol* name, Fields& fields, Then then) {
  Redirections redirections(shell);
  const bool runs_in_shell = name && (name->builtin || name->function.body);
  {
    const Override for_child(shell.redirects_for_child, !runs_in_shell);
    std::optional<Variables::Undo> as_in_subshell;
    if (!name) as_in_subshell.emplace(shell.variables);
    if (!redirections.apply(command.redirections))
      return {kFailure, name && is_special(shell, *name) ? Jump::Abort : Jump::None};
  }
  if (!name) return run_assignments(shell, command, redirections.original_stderr());

  Variables::Temporary temporary(shell.variables);

  if (keeps_assignments(shell, *name)) {
    for (const parser::Assignment& assignment : command.assignments) {
      assign(shell, assignment);
      if (name->builtin->is(Builtin::kExportsAssignments) && fields.size() > 1) {
        shell.variables.export_variable(symbol_of(assignment.variable));
      }
    }
  } else {
    assign_for_command(shell, command.assignments);
  }
  temporary.all_assigned();
  if (shell.options.xtrace) {
    trace_command(shell, command.assignments, fields.view(), redirections.original_stderr());
  }
  if (name->builtin && !name->function.body && is_bare_exec(fields.view()))
    redirections.make_permanent();
  if (&command == shell.job_body && runs_in_shell) redirections.give_to_process();
  shell.unredirected_stderr = redirections.original_stderr();
  return run_named(shell, command, *name, fields, then);
}

bool is_routed(const Shell& shell, const SimpleCommand& command, const Symbol& name) {
  return !shell.options.xtrace && routing_for(command, name) != Routing::Impossible;
}

[[gnu::noinline]] Outcome run_routed(Shell& shell, const SimpleCommand& command, const Symbol& name,
                                     Fields& fields) {
  RoutedRedirections redirections(shell);
  if (!redirections.apply(command.redirections))
    return {kFailure, is_special(shell, name) ? Jump::Abort : Jump::None};
  Variables::Temporary temporary(shell.variables);
  assign_for_command(shell, command.assignments);
  temporary.all_assigned();
  return run_builtin(shell, *name.builtin, fields.view(), is_special(shell, name));
}

// For set -- "$@" more, which would otherwise take quadratic time in a loop.
bool extends_arguments(const SimpleCommand& command) {
  const parser::Parameter* list =
      command.words.size() > 3 && command.name && command.name->text == "set"
          ? parser::whole_list(command.words[2])
          : nullptr;
  return list && list->kind == parser::Parameter::Kind::Special &&
         command.words[1].bare_text() == "--";
}

[[gnu::noinline]] Outcome extend_arguments(Shell& shell, const SimpleCommand& command) {
  const auto fields = shell.field_pool.lease();
  for (const parser::Word& word : std::span(command.words).subspan(3))
    expand_fields(shell, word, *fields);
  shell.positional.append(fields->view());
  shell.last_argument = shell.positional.view().empty() ? "--" : shell.positional.view().back();
  return {};
}

// For a declaration such as `local a=(b c)`. The operand is only "a=", and its list goes beside it.
[[gnu::noinline]] Outcome run_with_array_operands(Shell& shell, const SimpleCommand& command,
                                                  Then then) {
  Fields fields;
  std::vector<size_t> positions;
  std::vector<std::pair<const std::string*, ArrayValues>> lists;
  for (const parser::Word& word : command.words) {
    if (const parser::ArrayLiteral* array = parser::array_ending(word)) {
      positions.push_back(fields.size());
      expand_text(shell, {word.parts.begin(), word.parts.size() - 1}, fields.add());
      expand_array(shell, *array, lists.emplace_back().second);
    } else {
      expand_fields(shell, word, fields);
    }
  }
  for (size_t i = 0; i < lists.size(); ++i) lists[i].first = &fields.view()[positions[i]];
  const Override operands(shell.array_operands, lists);
  return run_in_full(shell, command, &symbol_of(command.name), fields, then);
}

}  // namespace

Outcome run_builtin(Shell& shell, const Builtin& builtin, Args args, bool is_special) {
  try {
    const Outcome outcome = builtin.run(shell, args);
    shell.out.flush();
    if (const int error = shell.out.take_error())
      return fail_to_write(shell, builtin, error, is_special);
    return outcome;
  } catch (const Error& error) {
    return fail_builtin(shell, builtin, error, is_special);
  }
}

Outcome run_simple_command(Shell& shell, const SimpleCommand& command, Then then) {
  shell.set_line(command.line);
  shell.substitution_status = 0;
  if (command.words.empty() && command.redirections.empty()) {
    return run_assignments(shell, command, STDERR_FILENO);
  }
  if (command.has_array_operands) return run_with_array_operands(shell, command, then);
  const bool is_bare =
      command.assignments.empty() && command.redirections.empty() && !shell.options.xtrace;
  if (is_bare && extends_arguments(command)) return extend_arguments(shell, command);

  const auto fields = shell.field_pool.lease();
  for (const parser::Word& word : command.words) expand_fields(shell, word, *fields);
  if (fields->size() == 0) return run_in_full(shell, command, nullptr, *fields, then);
  const parser::NameRef name(command.name ? *command.name
                                          : shell.symbols.intern(fields->view()[0]));
  const Outcome outcome = is_bare ? run_named(shell, command, symbol_of(name), *fields, then)
                          : is_routed(shell, command, symbol_of(name))
                              ? run_routed(shell, command, symbol_of(name), *fields)
                              : run_in_full(shell, command, &symbol_of(name), *fields, then);
  if (fields->size() > 0) shell.last_argument.swap(fields->view().back());
  return outcome;
}

}  // namespace lb::shell
