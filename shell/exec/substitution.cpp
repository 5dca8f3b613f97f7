// Command substitution.
#include <algorithm>

#include "shell/exec/in_place.hpp"
#include "shell/exec/pipeline.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

// The command may be waiting for a background job to vanish, so those are reaped meanwhile.
void read_output(Shell& shell, Job& job, int fd, std::string& text) {
  const bool has_jobs = shell.jobs.unfinished() > 0;
  const bool listens = has_jobs && !(shell.traps.caught_signals() & only(SIGCHLD));
  const SignalBlock block = hold_interrupt();
  if (listens) shell.traps.set_own(SIGCHLD, Disposition::Catch);
  do {
    if (listens) take_pending_signal(~only(SIGCHLD));
    if (has_jobs) shell.jobs.poll(&job);
  } while (shell.traps.ending_signal() == 0 &&
           shell.input.read_rest(text, fd) == LineReader::Result::Interrupted);
  if (!listens) return;
  shell.traps.set_own(SIGCHLD, Disposition::Default);
  take_pending_signal(~only(SIGCHLD));
}

[[gnu::noinline]] int run_in_children(Shell& shell, const parser::Command& body,
                                      std::string& text) {
  std::optional<Pipe> pipe = make_high_pipe();
  if (!pipe) throw system_error("cannot make a pipe", kMisuse);
  const int line = shell.line;
  const Override nothing_follows(shell.frame.upcoming, nullptr);
  Job job = start_job(shell, body, Role::Substitution, &*pipe);
  shell.set_line(line);
  read_output(shell, job, pipe->read.get(), text);
  pipe.reset();
  const int status = wait_in_foreground(shell, job).status;
  heed_signals(shell);  // the command must not run with half its words
  return status;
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
  const Override for_child(shell.redirects_for_child, true);
  std::string path;
  expand_text(shell, name.parts, path);
  const Fd file = open_target(shell, parser::Redirection::Kind::Read, path);
  if (file && read_to_end(shell, file.get(), text)) return 0;
  shell.report(system_error(path).message);
  return kFailure;
}

}  // namespace

void substitute_command(Shell& shell, const parser::Substitution& substitution, std::string& text) {
  int status = 0;
  if (const parser::Word* file =
          substitution.body && !shell.options.posix ? file_to_read(*substitution.body) : nullptr) {
    status = read_whole_file(shell, *file, text);
  } else if (substitution.body) {
    const Override errexit(shell.options.errexit,
                           shell.options.errexit && shell.options.inherit_errexit);
    const auto in_place = run_in_place(shell, *substitution.body, substitution.verdict, &text);
    status = in_place ? *in_place : run_in_children(shell, *substitution.body, text);
  }
  shell.substitution_status = status;
  if (text.find('\0') != std::string::npos) std::erase(text, '\0');
  while (text.ends_with('\n')) text.pop_back();
}

}  // namespace lb::shell
