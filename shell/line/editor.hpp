// The line editor: GNU Readline.
#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

class Editor {
 public:
  explicit Editor(Shell& shell);

  // Shows the prompt and appends a line without its newline. Ctrl-C gives Result::Interrupted.
  LineReader::Result read(const std::string& prompt, std::string& line);

 private:
  void follow_options();
  void follow_history();
  void attend_to_signals();

  Shell& shell_;
  bool vi_ = false;
  int history_known_ = 0;
};

}  // namespace lb::shell
