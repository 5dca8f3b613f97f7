#include "parser/assignment_words.hpp"

#include "parser/word_analysis.hpp"

namespace lb::parser {
namespace {

// Before a byte of one of a word's unquoted literals.
struct Place {
  size_t part;
  size_t offset;
};

Word slice(const Word& word, Place begin, Place end, Tree& tree) {
  Word result;
  for (size_t i = begin.part; i <= end.part && i < word.parts.size(); ++i) {
    const WordPart& part = word.parts[i];
    if (i != begin.part && i != end.part) {
      result.parts.push_back(tree, part);
      continue;
    }
    std::string_view text = part.text();
    if (i == end.part) text = text.substr(0, end.offset);
    if (i == begin.part) text.remove_prefix(begin.offset);
    if (!text.empty()) result.parts.push_back(tree, {WordPart::Kind::Literal, false, text});
  }
  return result;
}

std::optional<Place> closing_bracket(const Word& word, size_t opening) {
  int depth = 0;
  for (size_t i = 0; i < word.parts.size(); ++i) {
    const std::string_view text = word.parts[i].is_unquoted_literal() ? word.parts[i].text() : "";
    for (size_t at = i == 0 ? opening : 0; at < text.size(); ++at) {
      depth += (text[at] == '[') - (text[at] == ']');
      if (depth == 0) return Place{i, at};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Assignment> as_assignment(const Word& word, Lexer& lexer, bool is_element) {
  if (!word.parts.front().is_unquoted_literal()) return std::nullopt;
  const std::string_view head = word.parts.front().text();
  const size_t length = name_length(head);
  if (length == head.size() || (length == 0) != is_element) return std::nullopt;

  Context& context = lexer.context();
  const bool extended = !context.dialect.posix;
  const auto bracket = head[length] == '[' && (extended || is_element)
                           ? closing_bracket(word, length)
                           : std::nullopt;
  Place sign = bracket ? Place{bracket->part, bracket->offset + 1} : Place{0, length};
  const std::string_view rest = word.parts[sign.part].text().substr(sign.offset);
  const bool appends = extended && rest.starts_with("+=");
  if ((!appends && !rest.starts_with('=')) || (is_element && !bracket)) return std::nullopt;

  Tree& tree = lexer.tree();
  sign.offset += appends ? 2 : 1;
  Assignment assignment{.value = slice(word, sign, {word.parts.size(), 0}, tree),
                        .appends = appends};
  if (!is_element) assignment.variable = tree.hold(context.names.intern(head.substr(0, length)));
  if (bracket)
    assignment.subscript =
        &make_arithmetic(slice(word, {0, length + 1}, *bracket, tree), context, tree);
  mark_assignment_tildes(assignment.value, 0, tree);
  analyse(assignment.value);
  return assignment;
}

void parse_array_elements(Lexer& lexer, ArrayLiteral& array) {
  for (;; lexer.consume()) {
    lexer.expect(Lexer::Mode::Element);
    Token& token = lexer.peek();
    if (token.kind == TokenKind::CloseParen) return;
    if (token.kind == TokenKind::Newline) continue;
    if (!token.is_word()) lexer.fail("an element or ')'");
    auto element = as_assignment(token.word, lexer, true);
    if (!element) finish_argument(token.word, lexer.context(), lexer.tree());
    array.elements.push_back(lexer.tree(), element.value_or(Assignment{.value = token.word}));
  }
}

}  // namespace lb::parser
