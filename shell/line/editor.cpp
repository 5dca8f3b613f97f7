#include "shell/line/editor.hpp"

#include <cstdio>
#include <cstdlib>

// This needs <cstdio> first.
#include <readline/readline.h>

#include "shell/line/notices.hpp"
#include "shell/line/tab_key.hpp"

namespace lb::shell {
namespace {

// Readline's callback takes no context.
struct Answer {
  bool given = false;
  std::optional<std::string> line;
} answer;

void take_answer(char* line) {
  rl_callback_handler_remove();
  answer = {true, line ? std::optional<std::string>(line) : std::nullopt};
  std::free(line);
}

void abandon_line() {
  rl_callback_sigcleanup();
  rl_free_line_state();
  rl_point = rl_end;
  rl_redisplay();
  std::fputs("^C", rl_outstream);
  rl_callback_handler_remove();
}

// Readline learns the locale from the process, and the terminal's type and its own file from the
// process's environment; the shell keeps its variables elsewhere.
void share_variables(Shell& shell) {
  for (const char* name : {"TERM", "INPUTRC", "HOME", "LC_ALL", "LC_CTYPE", "LANG"}) {
    const Value& value = shell.value_of(name);
    if (value.is_set()) {
      ::setenv(name, value.text().c_str(), 1);
    } else {
      ::unsetenv(name);
    }
  }
  shell.locale.is_utf8();
}

}  // namespace

Editor::Editor(Shell& shell) : shell_(shell) {
  share_variables(shell);
  install_completion(shell);
  rl_readline_name = "lbsh";
  rl_outstream = stderr;
  rl_catch_signals = 0;
  rl_catch_sigwinch = 0;
  rl_change_environment = 0;
  rl_initialize();
  vi_ = rl_editing_mode == 0;
  if (!shell.options.vi && !shell.options.emacs)
    (vi_ ? shell.options.vi : shell.options.emacs) = true;
  shell.traps.set_own(SIGWINCH, Disposition::Catch);
}

void Editor::follow_options() {
  if (std::exchange(vi_, shell_.options.vi) != shell_.options.vi) {
    rl_variable_bind("editing-mode", vi_ ? "vi" : "emacs");
  }
}

void Editor::attend_to_signals() {
  if (is_pending(SIGWINCH)) {
    if (!shell_.traps.action(SIGWINCH)) set_pending(SIGWINCH, false);
    rl_resize_terminal();
  }
  const std::string notices = shell_.options.notify ? take_job_notices(shell_) : "";
  if (notices.empty()) return;
  rl_clear_visible_line();
  std::fputs(notices.c_str(), rl_outstream);
  rl_forced_update_display();
}

LineReader::Result Editor::read(const std::string& prompt, std::string& line,
                                const std::function<void()>& meanwhile) {
  share_variables(shell_);
  follow_options();
  rl_reset_screen_size();  // it may have changed while a job had the terminal
  answer = {};
  rl_callback_handler_install(prompt.c_str(), take_answer);
  meanwhile();
  while (!answer.given) {
    bool readable = false;
    {
      const SignalBlock block;
      attend_to_signals();
      if (!is_pending(SIGINT) && !is_pending(SIGHUP)) readable = block.await_signal(STDIN_FILENO);
    }
    if (is_pending(SIGINT) || is_pending(SIGHUP)) {
      abandon_line();
      return LineReader::Result::Interrupted;
    }
    if (readable) rl_callback_read_char();
  }
  int rows = 0;
  int columns = 0;
  rl_reset_screen_size();
  rl_get_screen_size(&rows, &columns);
  for (const auto& [name, size] : {std::pair("LINES", rows), {"COLUMNS", columns}}) {
    Symbol& symbol = shell_.symbols.intern(name);
    if (!symbol.variable.readonly) shell_.variables.change(symbol).set(size);
  }
  if (!answer.line) return LineReader::Result::End;
  line += *answer.line;
  return LineReader::Result::Line;
}

bool bind_key(std::string line) {
  rl_readline_name = "lbsh";
  rl_change_environment = 0;
  if (!RL_ISSTATE(RL_STATE_INITIALIZED)) rl_initialize();  // or the inputrc would undo it
  return rl_parse_and_bind(line.data()) == 0;
}

}  // namespace lb::shell
