#pragma once

#include <memory>
#include <string_view>

#include "parser/command.hpp"
#include "parser/context.hpp"
#include "parser/cursor.hpp"
#include "parser/source.hpp"

namespace lb::parser {

// Reads a script one complete command at a time, and no further.
class Parser {
 public:
  Parser(Context& context, Source& source, int first_line = 1)
      : context_(context), cursor_(source, first_line) {}

  // Null at the end of the input. After an exception, goes on with the next line.
  std::shared_ptr<const Command> next_command();
  // Forgets what has been read and not yet parsed.
  void discard() { cursor_.discard(); }
  // Whether it is known, without reading, that no command follows.
  bool is_exhausted() const { return cursor_.is_exhausted(); }

 private:
  Context& context_;
  Cursor cursor_;
};

// Parses a text in which only $, ` and \ are special: a here-document's body, or a prompt.
Word parse_expandable_text(Context& context, Tree& tree, std::string_view text, int first_line);

}  // namespace lb::parser
