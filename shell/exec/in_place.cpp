#include "shell/exec/in_place.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/words.hpp"
#include "parser/parser.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/exec/undoable.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

bool is_allowed(const Shell& shell, uint8_t findings) {
  // A trapped signal would have ended a subshell, but cannot end an endless loop here.
  const bool could_hang =
      (findings & kMayLoop) && (shell.traps.caught_signals() & ~shell.traps.ending_signals());
  // A script that mentions BASHPID anywhere may ask which process it is in.
  return !(findings & kNeedsFork) && !could_hang && !shell.options.forkall &&
         !shell.options.xtrace && !(shell.traps.tracing() & shell.inherited_traps()) &&
         shell.process_id.references == 1;
}

int run_and_undo(Shell& shell, const parser::Command& body, std::string* output) {
  const Variables::Undo undo(shell.variables);
  std::optional<Output::Capture> capture;
  if (output) capture.emplace(shell.out, *output);
  const Override in_place(shell.out.in_place, true);
  const Override raised(shell.out.raised_signal, 0);
  const Override status(shell.status, shell.status);
  const Override loops(shell.frame.loops, 0);
  const Override trap(shell.running_trap, std::nullopt);
  const Override traps(shell.frame.traps, 0);
  const Override last_argument(shell.last_argument, shell.last_argument);
  const Override computed(shell.computed, shell.computed);
  shell.computed.random_state = 0;
  ++shell.computed.subshells;
  return execute(shell, body).status;
}

std::optional<int> run_and_return(Shell& shell, const parser::Command& body, std::string* output) {
  // Nothing in the body can redirect, so the number is in nobody's way.
  const Fd here(::open(".", O_PATH | O_CLOEXEC));
  if (here.get() <= STDERR_FILENO) return std::nullopt;
  const mode_t mask = ::umask(0);
  ::umask(mask);

  const Override directory(shell.directory, shell.directory);
  const int status = run_and_undo(shell, body, output);
  ::umask(mask);
  if (::fchdir(here.get()) != 0) throw system_error("cannot return to the working directory");
  return status;
}

// In $(eval echo \$$name), the text can be judged once it has been expanded.
std::shared_ptr<const parser::Command> evaluated_command(Shell& shell,
                                                         const parser::Command& body) {
  if (body.kind != parser::Command::Kind::Simple) return nullptr;
  const auto& command = body.as<parser::SimpleCommand>();
  if (!command.name || command.name->text != "eval" || !command.assignments.empty() ||
      !command.redirections.empty() ||
      std::ranges::any_of(command.words, &parser::Word::has_side_effects)) {
    return nullptr;
  }
  try {
    const Variables::Undo undo(shell.variables);
    const auto fields = shell.field_pool.lease();
    for (const parser::Word& word : command.words) expand_fields(shell, word, *fields);
    const std::string text = join_words(fields->view().subspan(1));
    parser::StringSource source(text);
    parser::Parser parser(shell.parsing, source, body.line);
    auto first = parser.next_command();
    return parser.is_exhausted() ? first : nullptr;
  } catch (const Error&) {
    return nullptr;  // the subshell meets the same error, and reports it
  } catch (const parser::SyntaxError&) {
    return nullptr;
  }
}

}  // namespace

bool suits_in_place(Shell& shell, const parser::Command& body, const parser::Verdict& verdict) {
  if (std::exchange(verdict.judged_at, shell.function_changes) != shell.function_changes)
    verdict.findings = judge(shell, body);
  return is_allowed(shell, verdict.findings);
}

std::optional<int> run_in_place(Shell& shell, const parser::Command& body,
                                const parser::Verdict& verdict, std::string* output) {
  if (const auto evaluated = evaluated_command(shell, body)) {
    require_stack(shell);
    return run_in_place(shell, *evaluated, {}, output);
  }
  if (!suits_in_place(shell, body, verdict)) return std::nullopt;

  std::optional<Override<std::map<std::string, std::string>>> remembered;
  if (verdict.findings & kFindsPrograms)
    remembered.emplace(shell.programs.entries(), shell.programs.entries());
  const int line = shell.line;
  const std::optional<int> status = verdict.findings & kChangesProcess
                                        ? run_and_return(shell, body, output)
                                        : run_and_undo(shell, body, output);
  shell.set_line(line);
  heed_signals(shell);
  return status;
}

}  // namespace lb::shell
