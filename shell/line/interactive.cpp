#include "shell/line/interactive.hpp"

#include <algorithm>

#include "shell/exec/script.hpp"
#include "shell/exec/sources.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/line/prompt_source.hpp"

namespace lb::shell {
namespace {

// A terminal that has gone away gives end-of-file for ever.
constexpr int kMostIgnoredEnds = 50;

class Session {
 public:
  Session(Shell& shell, parser::Source& source, PromptSource* prompt)
      : shell_(shell), prompt_(prompt), source_(shell, source), parser_(shell.parsing, source_) {}

  int run() {
    while (true) {
      const Outcome outcome = step();
      if (outcome.jump == Jump::Interrupt) {
        write_all(STDERR_FILENO, "\n");
        set_pending(SIGINT, false);
        parser_.discard();  // the rest of what was pasted
      }
      if (outcome.jump != Jump::Exit) {
        warned_of_jobs_ = false;
      } else if (may_leave()) {
        return outcome.status;
      }
    }
  }

 private:
  Outcome step() {
    try {
      const auto command = parser_.next_command();
      if (!command) return end_of_input();
      ignored_ends_ = 0;
      if (prompt_) prompt_->record_command();
      return execute(shell_, *command);
    } catch (const parser::SyntaxError& error) {
      if (prompt_) prompt_->record_command();
      return report_syntax_error(shell_, error);
    } catch (const PromptSource::Interrupted& interrupted) {
      if (interrupted.is_silent) return shell_.status;
      prompt_->record_command();
      return run_pending_traps(shell_, {shell_.status, Jump::Interrupt});
    } catch (const Error& error) {  // the input cannot be read
      return {shell_.abort(error).status, Jump::Exit};
    }
  }

  Outcome end_of_input() {
    if (!prompt_ || !shell_.options.ignoreeof || ++ignored_ends_ > kMostIgnoredEnds) {
      return {shell_.status, Jump::Exit};
    }
    write_all(STDERR_FILENO, "Use \"exit\" to leave the shell.\n");
    return shell_.status;
  }

  // The kernel hangs up on stopped jobs when the shell is gone, so the user is asked twice.
  bool may_leave() {
    shell_.jobs.poll();
    const bool has_stopped = std::ranges::any_of(shell_.jobs.all(), [](const auto& entry) {
      return entry.second.state() == Job::State::Stopped;
    });
    if (!has_stopped || !prompt_ || !::isatty(STDIN_FILENO) || std::exchange(warned_of_jobs_, true))
      return true;
    write_all(STDERR_FILENO, "There are stopped jobs.\n");
    return false;
  }

  Shell& shell_;
  PromptSource* prompt_;
  EchoingSource source_;
  parser::Parser parser_;
  int ignored_ends_ = 0;
  bool warned_of_jobs_ = false;
};

}  // namespace

void become_interactive(Shell& shell) {
  if (!is_ignored(SIGHUP)) shell.traps.set_own(SIGHUP, Disposition::Catch);
  shell.traps.set_own(SIGINT, Disposition::Catch);
  shell.traps.set_own(SIGQUIT, Disposition::Ignore);
  shell.traps.set_own(SIGTERM, Disposition::Ignore);
}

int run_prompt(Shell& shell) {
  PromptSource prompt(shell);
  return Session(shell, prompt, &prompt).run();
}

int run_interactively(Shell& shell, parser::Source& source) {
  return Session(shell, source, nullptr).run();
}

}  // namespace lb::shell
