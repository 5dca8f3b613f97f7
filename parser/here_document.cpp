#include "parser/here_document.hpp"

#include <algorithm>

#include "parser/escapes.hpp"
#include "parser/parser.hpp"
#include "parser/word_analysis.hpp"

namespace lb::parser {

HereDocument::HereDocument(const Word& delimiter, std::string_view delimiter_source,
                           bool strips_tabs, Word& body)
    : strips_tabs_(strips_tabs), body_(&body) {
  for (const WordPart& part : delimiter.parts) {
    is_literal_ |= part.quoted;
    delimiter_ += part.text();
  }
  if (has_expansions(delimiter)) {  // they are not expanded, but stand as they were written
    delimiter_ = delimiter_source;
    is_literal_ =
        std::erase_if(delimiter_, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  }
}

// Appends a line without its newline, and returns whether it had one.
bool HereDocument::read_line(Cursor& cursor, std::string& text) const {
  while (strips_tabs_ && cursor.verbatim().starts_with('\t')) cursor.bump();
  while (true) {
    const size_t start = text.size();
    cursor.take_verbatim_until('\n', [&](std::string_view piece) { text += piece; });
    if (cursor.verbatim().empty()) return false;
    cursor.bump();
    if (is_literal_ || !ends_in_escape(std::string_view(text).substr(start))) return true;
    text.pop_back();
  }
}

void HereDocument::read_body(Context& context, Cursor& cursor, Tree& tree) const {
  const int first_line = cursor.line() + 1;
  std::string text;
  for (bool more = true; more;) {
    const size_t start = text.size();
    more = read_line(cursor, text);
    if (std::string_view(text).substr(start) == delimiter_) {
      text.resize(start);
      break;
    }
    if (more) text += '\n';
  }
  if (!is_literal_) {
    *body_ = parse_expandable_text(context, tree, text, first_line);
  } else if (!text.empty()) {
    body_->parts.push_back(tree, {WordPart::Kind::Literal, true, tree.copy(text)});
  }
  analyse(*body_);
}

}  // namespace lb::parser
