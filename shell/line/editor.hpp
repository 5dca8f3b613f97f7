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

  // Whether the last line was ended by the key that asks for a text editor.
  static bool wants_text_editor();
  // While a line is being edited, as in a trap or a completion function, no other can be.
  static bool is_busy();
  // Within `meanwhile`: puts text on the line, as if it had been typed.
  static void insert(const std::string& text);

 private:
  void follow_options();
  void attend_to_signals();
  void run_traps();

  Shell& shell_;
  bool vi_ = false;
};

// Takes a line as in an inputrc.
bool bind_key(std::string line);

}  // namespace lb::shell
