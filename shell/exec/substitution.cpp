// Command substitution.
#include <algorithm>

#include "shell/exec/pipeline.hpp"
#include "shell/exec/undoable.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

// All that a subshell would have kept to itself is put back afterwards.
int run_in_place(Shell& shell, const parser::Command& body, std::string& text) {
  const int line = shell.line;
  Outcome outcome;
  {
    const Variables::Undo undo(shell.variables);
    const Output::Capture capture(shell.out, text);
    const Override status(shell.status, shell.status);
    const Override loops(shell.frame.loops, 0);
    const Override trap(shell.running_trap, std::nullopt);
    const Override errors(shell.frame.traps_errors, false);
    const Override last_argument(shell.last_argument, shell.last_argument);
    const Override computed(shell.computed, shell.computed);
    shell.computed.random_state = 0;
    outcome = execute(shell, body);
  }
  shell.set_line(line);
  return outcome.status;
}

[[gnu::noinline]] int run_in_children(Shell& shell, const parser::Command& body,
                                      std::string& text) {
  std::optional<Pipe> pipe = make_high_pipe();
  if (!pipe) throw system_error("cannot make a pipe", kMisuse);
  const int line = shell.line;
  const Override nothing_follows(shell.frame.upcoming, nullptr);
  Job job = start_job(shell, body, Role::Substitution, &*pipe);
  shell.set_line(line);
  append_all(pipe->read.get(), text);
  pipe.reset();
  return wait_in_foreground(shell, job);
}

// In $(<file).
const parser::Word* file_to_read(const parser::Command& body) {
  if (body.kind != parser::Command::Kind::Simple || body.redirections.size() != 1) return nullptr;
  const auto& command = body.as<parser::SimpleCommand>();
  const parser::Redirection& only = body.redirections[0];
  const bool reads =
      only.kind == parser::Redirection::Kind::Read && only.fd == STDIN_FILENO && !only.fd_variable;
  return reads && command.words.empty() && command.assignments.empty() ? only.target : nullptr;
}

int read_whole_file(Shell& shell, const parser::Word& name, std::string& text) {
  const Variables::Undo undo(shell.variables);
  std::string path;
  expand_text(shell, name.parts, path);
  std::optional<std::string> contents = read_file(path);
  if (contents) {
    text = std::move(*contents);
  } else {
    shell.report(system_error(path).message);
  }
  return contents ? 0 : kFailure;
}

}  // namespace

void substitute_command(Shell& shell, const parser::Substitution& substitution, std::string& text) {
  int status = 0;
  if (const parser::Word* file =
          substitution.body && !shell.options.posix ? file_to_read(*substitution.body) : nullptr) {
    status = read_whole_file(shell, *file, text);
  } else if (substitution.body) {
    status = can_run_in_place(shell, substitution)
                 ? run_in_place(shell, *substitution.body, text)
                 : run_in_children(shell, *substitution.body, text);
  }
  shell.substitution_status = status;
  if (text.find('\0') != std::string::npos) std::erase(text, '\0');
  while (text.ends_with('\n')) text.pop_back();
}

}  // namespace lb::shell
