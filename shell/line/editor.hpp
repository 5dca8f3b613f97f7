// The line editor: GNU Readline.
#pragma once

#include <functional>
#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

class Editor {
 public:
  explicit Editor(Shell& shell);

  // Shows the prompt and appends a line without its newline. Ctrl-C gives Result::Interrupted.
  // `meanwhile` is called once the prompt is on the screen.
  LineReader::Result read(const std::string& prompt, std::string& line,
                          const std::function<void()>& meanwhile);

 private:
  void follow_options();
  void attend_to_signals();

  Shell& shell_;
  bool vi_ = false;
};

// Takes a line as in an inputrc.
bool bind_key(std::string line);

}  // namespace lb::shell
