#pragma once

#include <string>
#include <string_view>

#include "parser/command.hpp"
#include "parser/lexer.hpp"

namespace lb::parser {

// The actions of the character grammar. Those that return bool consume nothing when they fail.
class WordBuilder {
 public:
  WordBuilder(Lexer& lexer, Word& word)
      : lexer_(lexer),
        cursor_(lexer.cursor()),
        tree_(lexer.tree()),
        word_(word),
        first_line_(cursor_.line()) {}

  Lexer& lexer() { return lexer_; }
  Cursor& cursor() { return cursor_; }
  Context& context() { return lexer_.context(); }

  TokenKind token_kind() const { return token_kind_; }
  void set_token_kind(TokenKind kind) { token_kind_ = kind; }
  [[noreturn]] void fail(std::string_view closing) const;

  [[gnu::always_inline]] void add_text(std::string_view text, bool quoted) {
    if (word_.parts.empty() || word_.parts.back().kind != WordPart::Kind::Literal ||
        word_.parts.back().quoted != quoted) {
      word_.parts.push_back(tree_, {WordPart::Kind::Literal, quoted, tree_.copy(text)});
      spare_room_ = 0;
    } else {
      extend_literal(text);
    }
  }
  void add_char(char c, bool quoted) { add_text({&c, 1}, quoted); }
  void add_empty_quotes() { add_text("", true); }
  void add_escaped();
  template <char... Escapable>
  bool add_escaped_if() {
    const std::string_view rest = cursor_.verbatim();
    if (!(rest.starts_with(Escapable) || ...)) return false;
    add_escaped();
    return true;
  }
  void add_single_quoted();
  void add_dollar_quoted();
  // In "${v:-$'\n'}", which POSIX reads as plain text.
  bool take_dollar_before_quote() {
    if (is_posix() || cursor_.empty() || !cursor_.verbatim().starts_with("$'")) return false;
    cursor_.bump();
    return true;
  }

  bool add_variable(bool quoted);
  bool add_position(bool quoted, bool in_braces);
  bool add_special(bool quoted);
  void add_nameless(bool quoted) { add_parameter(Parameter::Kind::Special, quoted); }
  bool take_length_sign();
  void set_length() { parameter_->op = Parameter::Operator::Length; }
  void set_colon() { parameter_->colon = true; }
  void set_operand(Word operand, Parameter::Operator op);

  bool take_bang();
  void make_indirect();
  bool take_names_sign();
  bool names_variable() { return parameter_->kind == Parameter::Kind::Variable; }
  void set_subscript(const Word& subscript);
  void set_offset(const Word& text);
  void set_slice_length(const Word& text);
  void set_replacement(Word replacement);

  // Takes an opening bracket, or a closing one that has a partner.
  bool take_bracket(char opening, char closing, bool quoted);
  void add_arithmetic(const Word& text, bool quoted);
  void add_old_arithmetic(const Word& text, bool quoted);

  void add_substitution(bool quoted);
  void add_backquoted(bool quoted);

  bool is_posix() { return context().dialect.posix; }
  bool is_in(Lexer::Mode mode) { return lexer_.mode() == mode; }
  bool is_started() { return !word_.parts.empty(); }
  bool take_subscripted_name() {
    return !is_in(Lexer::Mode::Ordinary) && take_name_before_subscript();
  }
  bool is_before_pattern_group();
  bool add_process_substitution();
  bool add_array();

 private:
  bool take_name_before_subscript();
  void extend_literal(std::string_view text);
  std::string_view unquoted_ending() const;
  Parameter::Details& details();
  Command* parse_commands();
  template <typename T>
  T& add_expansion(bool quoted);
  Parameter& add_parameter(Parameter::Kind kind, bool quoted);

  Lexer& lexer_;
  Cursor& cursor_;
  Tree& tree_;
  Word& word_;
  Parameter* parameter_ = nullptr;  // the last one added
  size_t spare_room_ = 0;           // after the text of the last literal
  size_t open_brackets_ = 0;
  int first_line_;
  TokenKind token_kind_ = TokenKind::Word;
};

}  // namespace lb::parser
