#pragma once

#include <vector>

#include "parser/context.hpp"
#include "parser/cursor.hpp"
#include "parser/here_document.hpp"
#include "parser/token.hpp"

namespace lb::parser {

// Turns characters into tokens, never more than one ahead of the grammar.
class Lexer {
 public:
  Lexer(Context& context, Cursor& cursor, Tree& tree)
      : context_(context), cursor_(cursor), tree_(tree) {}

  Context& context() { return context_; }
  Cursor& cursor() { return cursor_; }
  Tree& tree() { return tree_; }

  // What the next word may hold beyond the ordinary, unless it has been read already.
  enum class Mode : uint8_t { Ordinary, Command, Element, Pattern, Regex };
  void expect(Mode mode) { mode_ = mode; }
  Mode mode() const { return mode_; }

  Token& peek() {
    if (!has_token_) scan();
    return token_;
  }
  void consume() {
    has_token_ = false;
    mode_ = Mode::Ordinary;
  }

  // Where a command may start: while the next token is an alias, replaces it.
  void substitute_aliases() {
    mode_ = Mode::Command;
    if (!context_.aliases.empty()) {
      while (peek().kind == TokenKind::Word && splice_alias()) has_token_ = false;
    }
  }

  // The next token is the delimiter. The body is filled in at the end of the line.
  Word* expect_here_document(bool strips_tabs);
  // Takes over the here-documents whose line outlasts a command substitution.
  void adopt_here_documents(Lexer& inner);

  [[noreturn]] void fail(std::string_view expected);

 private:
  void scan();
  void scan_token();
  bool splice_alias();

  Context& context_;
  Cursor& cursor_;
  Tree& tree_;
  Token token_;
  bool has_token_ = false;
  Mode mode_ = Mode::Ordinary;
  std::vector<HereDocument> here_documents_;
};

}  // namespace lb::parser
