// Reading commands and running them, one at a time.
#pragma once

#include <string>

#include "parser/parser.hpp"
#include "shell/exec/execute.hpp"

namespace lb::shell {

// Until the end of the input, or a jump. `then` holds for the last command.
Outcome run_source(Shell& shell, parser::Source& source, int first_line, Then then);

// For eval and traps: in the present function and loop, and on the present line.
Outcome run_text(Shell& shell, std::string_view text);

// As the dot built-in does. Throws if the file cannot be opened.
Outcome run_file(Shell& shell, const std::string& path);

Outcome report_syntax_error(Shell& shell, const parser::SyntaxError& error);

}  // namespace lb::shell
