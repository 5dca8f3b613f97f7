#include "shell/line/prompt_source.hpp"

#include <algorithm>

#include "parser/pattern_list.hpp"
#include "shell/exec/script.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/line/history_file.hpp"
#include "shell/line/prompt_text.hpp"
#include "shell/line/text_editor.hpp"

namespace lb::shell {

namespace {

bool is_ignored(Shell& shell, const std::string& command) {
  return std::ranges::any_of(parser::split_patterns(shell.value_of("HISTIGNORE").text()),
                             [&](std::string_view source) {
                               shell.scratch_pattern.compile(source, shell.options.extglob);
                               return shell.scratch_pattern.matches(command, shell.locale);
                             });
}

}  // namespace

PromptSource::PromptSource(Shell& shell) : shell_(shell) {
  if (::isatty(STDIN_FILENO) && ::isatty(STDERR_FILENO)) editor_.emplace(shell);
}

// It may be an array of commands.
void PromptSource::run_prompt_command() {
  const parser::Parameter all{.kind = parser::Parameter::Kind::Elements,
                              .special = '@',
                              .variable = &shell_.symbols.intern("PROMPT_COMMAND")};
  Subject subject(shell_, all);
  const std::vector<std::string_view> items = subject.items();
  for (const std::string& command : std::vector<std::string>(items.begin(), items.end())) {
    const Override status(shell_.status, shell_.status);
    const Override statuses(shell_.computed.pipe_statuses, shell_.computed.pipe_statuses);
    const Override last_status(shell_.computed.last_status, shell_.computed.last_status);
    const Override last_argument(shell_.last_argument, shell_.last_argument);
    const Override errexit(shell_.errexit_ignored, true);
    const Outcome outcome = run_text(shell_, command);
    if (outcome.jump == Jump::Exit) exit_shell(shell_, outcome.status);
  }
}

LineReader::Result PromptSource::ask(const std::string& prompt, std::string& line) {
  // After the first prompt is shown, so that a long history does not delay it.
  const auto load_history = [&] {
    if (!std::exchange(has_history_, true)) load_history_file(shell_);
  };
  if (editor_) return editor_->read(prompt, line, load_history);
  write_all(STDERR_FILENO, prompt);
  load_history();
  while (true) {
    const LineReader::Result result = shell_.input.read('\n', line);
    if (result != LineReader::Result::Interrupted || is_pending(SIGINT) || is_pending(SIGHUP))
      return result;
  }
}

void PromptSource::revise(std::string& line, bool continues_command) {
  try {
    if (editor_ && Editor::wants_text_editor()) {
      std::string editor = shell_.value_of("VISUAL").text();
      if (editor.empty()) editor = shell_.value_of("EDITOR").text();
      line = edit_text(shell_, editor.empty() ? "vi" : editor, line + '\n');
      write_all(STDERR_FILENO, line + '\n');
    } else if (shell_.options.histexpand && !continues_command) {
      // A later line, typed or pasted, may be within quotes or a here-document, where a ! is text.
      const size_t end = line.find('\n');
      const auto expanded = shell_.history.expand(line.substr(0, end));
      if (!expanded) return;
      write_all(STDERR_FILENO, line.replace(0, end, expanded->line) + '\n');
      if (!expanded->is_only_shown) return;
      command_ = line;
      record_command();
      throw Interrupted{.is_silent = true};
    }
  } catch (const Error& error) {
    shell_.abort(error);
    throw Interrupted{.is_silent = true};
  }
}

bool PromptSource::read_line(std::string& text, bool continues_command) {
  if (!continues_command) {
    command_.clear();
    write_all(STDERR_FILENO, take_job_notices(shell_) + mail_.take_notices(shell_));
    if (!shell_.options.posix) run_prompt_command();
  }
  std::string line;
  const LineReader::Result result =
      ask(render_prompt(shell_, continues_command ? "PS2" : "PS1"), line);
  if (result == LineReader::Result::Interrupted) throw Interrupted{};
  revise(line, continues_command);
  if (result == LineReader::Result::Line) line += '\n';
  command_ += line;
  text += line;
  return !line.empty();
}

void PromptSource::record_command() {
  while (command_.ends_with('\n')) command_.pop_back();
  const std::string command = std::exchange(command_, {});
  History& history = shell_.history;
  const std::string& control = shell_.value_of("HISTCONTROL").text();
  const auto ignores = [&](std::string_view what) {
    return control.find(what) != std::string::npos ||
           control.find("ignoreboth") != std::string::npos;
  };
  history.holds_current = shell_.options.history && !command.empty() &&
                          !(command.starts_with(' ') && ignores("ignorespace")) &&
                          !is_ignored(shell_, command);
  const bool repeats = history.last() >= history.first() && history.at(history.last()) == command;
  if (!history.holds_current || (repeats && ignores("dups"))) return;
  if (!remember_command(shell_, command) && !std::exchange(has_complained_, true)) {
    shell_.report(
        system_error("cannot save the history in " + shell_.value_of("HISTFILE").text()).message);
  }
}

}  // namespace lb::shell
