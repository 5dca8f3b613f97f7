#pragma once

#include <span>
#include <vector>

#include "parser/command.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// One command's redirections, which are undone when this ends.
class Redirections {
 public:
  explicit Redirections(Shell& shell) : shell_(shell), mark_(shell.descriptors.mark()) {}
  Redirections(const Redirections&) = delete;
  ~Redirections() {
    if (shell_.descriptors.mark() > mark_) shell_.descriptors.restore(mark_);
  }

  // Reports a failure and returns false. An error in expanding a word is thrown.
  bool apply(std::span<const parser::Redirection> redirections);
  void make_permanent() { shell_.descriptors.forget(mark_); }
  // Likewise, for those of the very command that this process was forked for.
  void give_to_process() {
    shell_.has_own_input |= shell_.descriptors.as_it_was(STDIN_FILENO, mark_) != STDIN_FILENO;
    make_permanent();
  }

  int original_stderr() const { return shell_.descriptors.as_it_was(STDERR_FILENO, mark_); }

 private:
  Shell& shell_;
  size_t mark_;
};

// None, with errno set, if it cannot be opened.
Fd open_target(Shell& shell, parser::Redirection::Kind kind, const std::string& target);

// The descriptors that hold files which these redirections opened.
std::vector<int> opened_by(std::span<const parser::Redirection> redirections);

}  // namespace lb::shell
