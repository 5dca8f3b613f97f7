#include "parser/parser.hpp"

#include "parser/grammar.hpp"
#include "parser/word_analysis.hpp"
#include "parser/word_grammar.hpp"

namespace lb::parser {

CommandPtr Parser::next_command() {
  try {
    while (true) {
      cursor_.start_command();
      if (cursor_.empty()) return nullptr;
      Lexer lexer(context_, cursor_);
      if (CommandPtr command = parse_complete_command(lexer)) return command;
    }
  } catch (...) {
    cursor_.discard();
    throw;
  }
}

Word parse_expandable_text(Context& context, std::string_view text, int first_line) {
  StringSource source(text);
  Cursor cursor(source, first_line);
  cursor.verbatim();  // so that the builder starts on the first line
  Lexer lexer(context, cursor);
  WordBuilder builder(lexer);
  parse_here_document_text(builder);
  Word word = builder.take();
  analyse(word);
  return word;
}

}  // namespace lb::parser
