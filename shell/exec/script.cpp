#include "shell/exec/script.hpp"

#include "shell/exec/functions.hpp"
#include "shell/exec/sources.hpp"
#include "shell/exec/trap_actions.hpp"

namespace lb::shell {

Outcome report_syntax_error(Shell& shell, const parser::SyntaxError& error) {
  shell.line = error.line;
  return shell.abort({"syntax error: " + error.message, kMisuse});
}

Outcome run_source(Shell& shell, parser::Source& source, int first_line, Then then) {
  parser::Parser parser(shell.parsing, source, first_line);
  Outcome outcome;
  while (!outcome.jumps()) {
    shell.symbols.collect_garbage();
    std::shared_ptr<const parser::Command> command;
    try {
      command = parser.next_command();
    } catch (const parser::SyntaxError& error) {
      const Outcome refusal = report_syntax_error(shell, error);
      return shell.options.as_bash ? refusal.status : refusal;
    }
    if (!command) break;
    outcome = execute(shell, *command,
                      then == Then::Exit && parser.is_exhausted() ? then : Then::Continue);
  }
  return outcome;
}

Outcome run_text(Shell& shell, std::string_view text) {
  const Override depth(shell.frame.depth, deeper(shell));
  parser::StringSource source(text);
  return run_source(shell, source, shell.line, Then::Continue);
}

Outcome run_file(Shell& shell, const std::string& path) {
  FileSource file(shell, path);
  EchoingSource source(shell, file);
  const Call call{"source", &*shell.source_names.insert(path).first, shell.line, shell.frame.call};
  const Override line(shell.line, 0);
  const Override frame(shell.frame, {.depth = deeper(shell),
                                     .loops = shell.options.posix ? 0 : shell.frame.loops,
                                     .locals_mark = shell.frame.locals_mark,
                                     .source_name = call.source_name,
                                     .call = &call,
                                     .traps = shell.frame.traps});
  Outcome outcome = run_source(shell, source, 1, Then::Continue);
  if (outcome.jump == Jump::Return) outcome.jump = Jump::None;
  return outcome.jumps() ? outcome : run_tracing_trap(shell, kReturnCondition, outcome);
}

}  // namespace lb::shell
