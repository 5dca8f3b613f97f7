// Command substitution.
#include <algorithm>

#include "shell/exec/pipeline.hpp"
#include "shell/exec/undoable.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

// All that a subshell would have kept to itself is put back afterwards.
int run_in_place(Shell& shell, const parser::Command& body, std::string& text) {
  std::string& buffer = shell.out.buffer();
  const size_t start = buffer.size();
  const int line = shell.line;
  Outcome outcome;
  {
    const Variables::Undo undo(shell.variables);
    const Override capturing(shell.out.capturing, true);
    const Override status(shell.status, shell.status);
    const Override loops(shell.frame.loops, 0);
    const Override trap(shell.running_trap, std::nullopt);
    outcome = execute(shell, body);
  }
  shell.set_line(line);
  text.append(buffer, start);
  buffer.resize(start);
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

}  // namespace

void substitute_command(Shell& shell, const parser::Substitution& substitution, std::string& text) {
  int status = 0;
  if (substitution.body) {
    status = can_run_in_place(shell, substitution)
                 ? run_in_place(shell, *substitution.body, text)
                 : run_in_children(shell, *substitution.body, text);
  }
  shell.substitution_status = status;
  if (text.find('\0') != std::string::npos) std::erase(text, '\0');
  while (text.ends_with('\n')) text.pop_back();
}

}  // namespace lb::shell
