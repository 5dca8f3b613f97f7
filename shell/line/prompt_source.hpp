#pragma once

#include <optional>

#include "parser/source.hpp"
#include "shell/line/editor.hpp"
#include "shell/line/notices.hpp"

namespace lb::shell {

// Commands typed at a prompt.
class PromptSource final : public parser::Source {
 public:
  // Thrown through the parser when a signal ends the typing of a command.
  struct Interrupted {};

  explicit PromptSource(Shell& shell);

  bool read_line(std::string& text, bool continues_command) override;
  // Puts the lines read since the last prompt for a new command in the history.
  void record_command();

 private:
  std::string prompt(bool continues_command);
  LineReader::Result ask(const std::string& prompt, std::string& line);

  Shell& shell_;
  std::optional<Editor> editor_;  // only on a terminal
  MailWatch mail_;
  std::string command_;
};

}  // namespace lb::shell
