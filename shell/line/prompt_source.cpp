#include "shell/line/prompt_source.hpp"

#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

constexpr int64_t kDefaultHistorySize = 10000;

// POSIX has a ! in PS1 stand for the number of the next command, and !! for a !.
std::string with_history_number(std::string_view prompt, int number) {
  std::string text;
  for (; !prompt.empty(); prompt.remove_prefix(1)) {
    if (prompt.starts_with("!!")) {
      prompt.remove_prefix(1);
    } else if (prompt.front() == '!') {
      text += std::to_string(number);
      continue;
    }
    text += prompt.front();
  }
  return text;
}

}  // namespace

PromptSource::PromptSource(Shell& shell) : shell_(shell) {
  if (::isatty(STDIN_FILENO) && ::isatty(STDERR_FILENO)) editor_.emplace(shell);
}

std::string PromptSource::prompt(bool continues_command) {
  if (continues_command) return expand_prompt(shell_, shell_.value_of("PS2").text());
  write_all(STDERR_FILENO, take_job_notices(shell_) + mail_.take_notices(shell_));
  const std::string text = expand_prompt(shell_, shell_.value_of("PS1").text());
  return shell_.options.posix ? with_history_number(text, shell_.history.last() + 1) : text;
}

LineReader::Result PromptSource::ask(const std::string& prompt, std::string& line) {
  if (editor_) return editor_->read(prompt, line);
  write_all(STDERR_FILENO, prompt);
  while (true) {
    const LineReader::Result result = shell_.input.read('\n', line);
    if (result != LineReader::Result::Interrupted || is_pending(SIGINT) || is_pending(SIGHUP))
      return result;
  }
}

bool PromptSource::read_line(std::string& text, bool continues_command) {
  if (!continues_command) command_.clear();
  std::string line;
  const LineReader::Result result = ask(prompt(continues_command), line);
  if (result == LineReader::Result::Interrupted) throw Interrupted{};
  if (result == LineReader::Result::Line) line += '\n';
  command_ += line;
  text += line;
  return !line.empty();
}

void PromptSource::record_command() {
  while (command_.ends_with('\n')) command_.pop_back();
  if (command_.empty()) return;
  const int64_t size = shell_.value_of("HISTSIZE").number().value_or(kDefaultHistorySize);
  shell_.history.add(std::exchange(command_, {}), std::max<int64_t>(size, 1));
}

}  // namespace lb::shell
