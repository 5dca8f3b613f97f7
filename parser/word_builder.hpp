#pragma once

#include <string_view>

#include "parser/lexer.hpp"
#include "parser/word.hpp"

namespace lb::parser {

// The actions of the character grammar. Those that return bool consume nothing when they fail.
class WordBuilder {
 public:
  explicit WordBuilder(Lexer& lexer) : lexer_(lexer), first_line_(lexer.cursor().line()) {}

  Lexer& lexer() { return lexer_; }
  Cursor& cursor() { return lexer_.cursor(); }
  Context& context() { return lexer_.context(); }

  Word take() { return std::move(word_); }
  TokenKind token_kind() const { return token_kind_; }
  void set_token_kind(TokenKind kind) { token_kind_ = kind; }
  [[noreturn]] void fail(std::string_view closing) const;

  void add_text(std::string_view text, bool quoted) { literal(quoted) += text; }
  void add_char(char c, bool quoted) { literal(quoted) += c; }
  void add_empty_quotes() { literal(true); }
  void add_escaped();
  template <char... Escapable>
  bool add_escaped_if() {
    const std::string_view rest = cursor().verbatim();
    if (!(rest.starts_with(Escapable) || ...)) return false;
    add_escaped();
    return true;
  }
  void add_single_quoted() { cursor().take_verbatim_until('\'', literal(true)); }
  void add_dollar_quoted();

  bool add_variable(bool quoted);
  bool add_position(bool quoted, bool in_braces);
  bool add_special(bool quoted);
  void add_nameless(bool quoted) { add_parameter(Parameter::Kind::Special, quoted); }
  bool take_length_sign();
  void set_length() { last_parameter().op = Parameter::Operator::Length; }
  void set_colon() { last_parameter().colon = true; }
  bool has_no_colon() { return !last_parameter().colon; }
  void set_operand(Word operand, Parameter::Operator op);

  void open_parenthesis();
  bool close_parenthesis();
  void add_arithmetic(Word text, bool quoted);

  void add_substitution(bool quoted);
  void add_backquoted(bool quoted);

 private:
  std::string& literal(bool quoted);
  template <typename T>
  T& add_expansion(WordPart::Kind kind, bool quoted);
  Parameter& add_parameter(Parameter::Kind kind, bool quoted);
  Parameter& last_parameter() { return static_cast<Parameter&>(*word_.parts.back().expansion); }

  Lexer& lexer_;
  Word word_;
  int first_line_;
  size_t open_parentheses_ = 0;
  TokenKind token_kind_ = TokenKind::Word;
};

}  // namespace lb::parser
