#include "shell/line/editor.hpp"

#include <cstdio>
#include <cstdlib>

// This needs <cstdio> first.
#include <readline/readline.h>

#include "shell/exec/trap_actions.hpp"
#include "shell/line/notices.hpp"
#include "shell/line/tab_key.hpp"

namespace lb::shell {
namespace {

// Readline's callback takes no context.
struct Answer {
  bool given = false;
  std::optional<std::string> line;
  bool wants_text_editor = false;
} answer;

void take_answer(char* line) {
  rl_callback_handler_remove();
  answer.given = true;
  if (line) answer.line = line;
  std::free(line);
}

int ask_for_text_editor(int count, int /*key*/) {
  answer.wants_text_editor = true;
  return rl_newline(count, '\n');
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

void start_readline() {
  // Many an inputrc gives the space bar to this function of bash's, and the key would then be dead.
  rl_add_defun("magic-space", rl_insert, -1);
  rl_readline_name = "lbsh";
  rl_change_environment = 0;
  rl_initialize();
}

}  // namespace

Editor::Editor(Shell& shell) : shell_(shell) {
  share_variables(shell);
  install_completion(shell);
  rl_bind_key_if_unbound_in_map('v', ask_for_text_editor, vi_movement_keymap);
  rl_bind_key_if_unbound_in_map(CTRL('E'), ask_for_text_editor, emacs_ctlx_keymap);
  rl_outstream = stderr;
  rl_catch_signals = 0;
  rl_catch_sigwinch = 0;
  start_readline();
  vi_ = rl_editing_mode == 0;
  if (!shell.options.vi && !shell.options.emacs)
    (vi_ ? shell.options.vi : shell.options.emacs) = true;
  if (shell.is_prompting()) shell.traps.set_own(SIGWINCH, Disposition::Catch);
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

void Editor::run_traps() {
  if (interrupting_signal(shell_) == 0) return;
  rl_clear_visible_line();
  std::fflush(rl_outstream);
  rl_deprep_terminal();
  const Outcome outcome = run_pending_traps(shell_, shell_.status);
  if (outcome.jump == Jump::Exit) exit_shell(shell_, outcome.status);
  if (outcome.jump == Jump::Interrupt) set_pending(SIGINT, true);
  rl_prep_terminal(1);
  rl_forced_update_display();
}

LineReader::Result Editor::read(const std::string& prompt, std::string& line,
                                const std::function<void()>& meanwhile) {
  share_variables(shell_);
  follow_options();
  rl_reset_screen_size();  // it may have changed while a job had the terminal
  const auto is_interrupted = [&] {
    return is_pending(SIGINT) || is_pending(SIGHUP) || shell_.traps.ending_signal() != 0;
  };
  answer = {};
#ifdef RL_STATE_EOF
  // Readline 8.2 would add a newline to every line after a Ctrl-D.
  rl_eof_found = 0;
  RL_UNSETSTATE(RL_STATE_EOF);
#endif
  rl_callback_handler_install(prompt.c_str(), take_answer);
  meanwhile();
  while (!answer.given) {
    bool readable = false;
    {
      const SignalBlock block;
      attend_to_signals();
      if (!is_interrupted() && interrupting_signal(shell_) == 0)
        readable = block.await_signal(STDIN_FILENO);
    }
    if (is_interrupted()) {
      abandon_line();
      return LineReader::Result::Interrupted;
    }
    run_traps();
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

bool Editor::wants_text_editor() { return answer.wants_text_editor; }

bool Editor::is_busy() { return RL_ISSTATE(RL_STATE_CALLBACK); }

void Editor::insert(const std::string& text) {
  rl_insert_text(text.c_str());
  rl_redisplay();
}

bool bind_key(std::string line) {
  if (!RL_ISSTATE(RL_STATE_INITIALIZED)) start_readline();  // or the inputrc would undo it
  return rl_parse_and_bind(line.data()) == 0;
}

}  // namespace lb::shell
