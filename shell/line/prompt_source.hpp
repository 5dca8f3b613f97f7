#pragma once

#include <optional>

#include "parser/source.hpp"
#include "shell/line/editor.hpp"
#include "shell/line/notices.hpp"

namespace lb::shell {

// Commands typed at a prompt.
class PromptSource final : public parser::Source {
 public:
  // Thrown through the parser when a signal or a bad ! ends the typing of a command.
  struct Interrupted {
    bool is_silent = false;
  };

  explicit PromptSource(Shell& shell);

  bool read_line(std::string& text, bool continues_command) override;
  // Puts the lines read since the last prompt for a new command in the history.
  void record_command();

 private:
  void run_prompt_command();
  void revise(std::string& line, bool continues_command);
  LineReader::Result ask(const std::string& prompt, std::string& line);

  Shell& shell_;
  std::optional<Editor> editor_;  // only on a terminal
  MailWatch mail_;
  std::string command_;
  bool has_history_ = false;
  bool has_complained_ = false;
};

}  // namespace lb::shell
