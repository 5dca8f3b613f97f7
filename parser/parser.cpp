#include "parser/parser.hpp"

#include "parser/grammar.hpp"
#include "parser/word_analysis.hpp"
#include "parser/word_grammar.hpp"

namespace lb::parser {

std::shared_ptr<const Command> Parser::next_command() {
  try {
    while (true) {
      cursor_.start_command();
      if (cursor_.empty()) return nullptr;
      const auto tree = std::make_shared<Tree>();
      Lexer lexer(context_, cursor_, *tree);
      if (const Command* command = parse_complete_command(lexer)) return {tree, command};
    }
  } catch (...) {
    cursor_.discard();
    throw;
  }
}

Word parse_expandable_text(Context& context, Tree& tree, std::string_view text, int first_line) {
  StringSource source(text);
  Cursor cursor(source, first_line);
  cursor.verbatim();  // so that the builder starts on the first line
  Lexer lexer(context, cursor, tree);
  Word word;
  WordBuilder builder(lexer, word);
  parse_here_document_text(builder);
  analyse(word);
  return word;
}

}  // namespace lb::parser
