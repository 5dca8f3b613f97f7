#include "parser/lexer.hpp"

#include "base/words.hpp"
#include "parser/characters.hpp"
#include "parser/word_builder.hpp"
#include "parser/word_grammar.hpp"

namespace lb::parser {
namespace {

constexpr size_t kLongestIoNumber = 9;

TokenKind classify_before_redirection(std::string_view text, bool posix) {
  if (text.size() <= kLongestIoNumber && is_all_digits(text)) return TokenKind::IoNumber;
  const bool names_variable =
      text.starts_with('{') && text.ends_with('}') && is_name(text.substr(1, text.size() - 2));
  return names_variable && !posix ? TokenKind::IoVariable : classify_word(text, posix);
}

void skip_blanks_and_comment(Cursor& cursor) {
  while (!cursor.empty() && is_blank(cursor.peek_char())) cursor.bump();
  if (!cursor.empty() && cursor.peek_char() == '#') {
    const std::string_view rest = cursor.verbatim();
    cursor.bump(std::min(rest.find('\n'), rest.size()));
  }
}

}  // namespace

void Lexer::scan() {
  bool check_alias = false;
  do {
    skip_blanks_and_comment(cursor_);
    check_alias |= cursor_.leave_finished_aliases();
    scan_token();
  } while (check_alias && token_.is_word() && splice_alias());
  has_token_ = true;

  if (token_.kind == TokenKind::Newline || token_.kind == TokenKind::End) {
    for (const HereDocument& document : here_documents_)
      document.read_body(context_, cursor_, tree_);
    here_documents_.clear();
  }
}

void Lexer::scan_token() {
  const bool at_end = cursor_.empty();
  token_.line = cursor_.line();
  token_.position = cursor_.position();
  if (at_end) {
    token_.kind = TokenKind::End;
    return;
  }
  token_.word = {};
  WordBuilder builder(*this, token_.word);
  token_.kind = parse_token(builder);
  if (token_.kind != TokenKind::Word) return;
  if (const std::string_view text = token_.word.bare_text(); !text.empty()) {
    const bool posix = context_.dialect.posix;
    const bool before_redirection =
        !cursor_.empty() && (cursor_.peek_char() == '<' || cursor_.peek_char() == '>');
    token_.kind =
        before_redirection ? classify_before_redirection(text, posix) : classify_word(text, posix);
  }
}

bool Lexer::splice_alias() {
  const std::string_view name = token_.word.bare_text();
  const auto alias = context_.aliases.find(name);
  if (alias == context_.aliases.end() || cursor_.is_inside_alias(name)) return false;
  cursor_.splice_alias(name, alias->second);
  return true;
}

Word* Lexer::expect_here_document(bool strips_tabs) {
  const Token& delimiter = peek();
  Word& body = tree_.make<Word>();
  here_documents_.emplace_back(delimiter.word, cursor_.text_since(delimiter.position), strips_tabs,
                               body);
  return &body;
}

void Lexer::adopt_here_documents(Lexer& inner) {
  for (HereDocument& document : inner.here_documents_) {
    here_documents_.push_back(std::move(document));
  }
}

void Lexer::fail(std::string_view expected) {
  const Token& token = peek();
  std::string found = "the end of the input";
  if (token.kind == TokenKind::Newline) {
    found = "the end of the line";
  } else if (token.kind != TokenKind::End) {
    found = in_quotes(cursor_.text_since(token.position));
  }
  if (cursor_.text_since(0).find("\r\n") != std::string_view::npos) {
    found += " (lines end in CR LF, and the shell takes the CR for text)";
  }
  throw SyntaxError{token.line, "expected " + std::string(expected) + ", but found " + found};
}

}  // namespace lb::parser
