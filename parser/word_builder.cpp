#include "parser/word_builder.hpp"

#include <algorithm>

#include "parser/characters.hpp"
#include "parser/command.hpp"
#include "parser/escapes.hpp"
#include "parser/grammar.hpp"
#include "parser/word_analysis.hpp"

namespace lb::parser {

void WordBuilder::fail(std::string_view closing) const {
  const std::string_view mark = closing == "'" ? "\"" : "'";
  throw SyntaxError{first_line_, "expected a closing " +
                                     std::string(mark).append(closing).append(mark) +
                                     ", but found the end of the input"};
}

std::string& WordBuilder::literal(bool quoted) {
  auto& parts = word_.parts;
  if (parts.empty() || parts.back().kind != WordPart::Kind::Literal ||
      parts.back().quoted != quoted) {
    parts.emplace_back().quoted = quoted;
  }
  return parts.back().text;
}

template <typename T>
T& WordBuilder::add_expansion(WordPart::Kind kind, bool quoted) {
  WordPart& part = word_.parts.emplace_back();
  part.kind = kind;
  part.quoted = quoted;
  part.expansion = std::make_unique<T>();
  return static_cast<T&>(*part.expansion);
}

void WordBuilder::add_escaped() {
  const std::string_view rest = cursor().verbatim();
  add_char(rest.empty() ? '\\' : rest.front(), true);
  if (!rest.empty()) cursor().bump();
}

void WordBuilder::add_dollar_quoted() {
  std::string source;
  bool escaping = false;
  for (std::string_view rest; !(rest = cursor().verbatim()).empty(); cursor().bump()) {
    if (rest.front() == '\'' && !escaping) break;
    escaping = rest.front() == '\\' && !escaping;
    source += rest.front();
  }
  std::string text;
  append_unescaped(source, Escapes::DollarQuote, text);
  add_text(text.c_str(), true);  // a null byte ends the string
}

Parameter& WordBuilder::add_parameter(Parameter::Kind kind, bool quoted) {
  auto& parameter = add_expansion<Parameter>(WordPart::Kind::Parameter, quoted);
  parameter.kind = kind;
  return parameter;
}

bool WordBuilder::add_variable(bool quoted) {
  Cursor& in = cursor();
  if (in.empty() || !is_name_start(in.peek_char())) return false;
  std::string name;
  for (; !in.empty() && is_name_char(in.peek_char()); in.bump()) name += in.peek_char();
  add_parameter(Parameter::Kind::Variable, quoted).variable = NameRef(context().names.intern(name));
  return true;
}

bool WordBuilder::add_position(bool quoted, bool in_braces) {
  Cursor& in = cursor();
  if (in.empty() || !is_digit(in.peek_char())) return false;
  size_t& position = add_parameter(Parameter::Kind::Positional, quoted).position;
  do {
    position = std::min<size_t>(position * 10 + digit_value(in.peek_char()), UINT32_MAX);
    in.bump();
  } while (in_braces && !in.empty() && is_digit(in.peek_char()));
  return true;
}

bool WordBuilder::add_special(bool quoted) {
  Cursor& in = cursor();
  if (in.empty() || !is_special_parameter(in.peek_char())) return false;
  add_parameter(Parameter::Kind::Special, quoted).special = in.peek_char();
  in.bump();
  return true;
}

// In ${#} and ${#-word} the sign is the parameter; in ${#x} and ${#-} it asks for a length.
bool WordBuilder::take_length_sign() {
  Cursor& in = cursor();
  const auto take = [&] {
    if (in.empty()) return '\0';
    const char c = in.peek_char();
    in.bump();
    return c;
  };
  const size_t start = in.position();
  const bool has_sign = take() == '#';
  const size_t after_sign = in.position();
  const char next = has_sign ? take() : '\0';
  const bool is_length = is_name_char(next) || (is_special_parameter(next) && take() == '}');
  in.rewind(is_length ? after_sign : start);
  return is_length;
}

void WordBuilder::set_operand(Word operand, Parameter::Operator op) {
  Parameter& parameter = last_parameter();
  parameter.op = op;
  mark_leading_tilde(operand);
  analyse(operand);
  if (parameter.trims()) {
    parameter.operand = make_pattern_word(std::move(operand));
  } else {
    parameter.operand.word = std::move(operand);
  }
}

void WordBuilder::open_parenthesis() {
  ++open_parentheses_;
  add_char('(', true);
}

bool WordBuilder::close_parenthesis() {
  if (open_parentheses_ == 0 || cursor().empty() || cursor().peek_char() != ')') return false;
  --open_parentheses_;
  cursor().bump();
  add_char(')', true);
  return true;
}

void WordBuilder::add_arithmetic(Word text, bool quoted) {
  auto& arithmetic = add_expansion<Arithmetic>(WordPart::Kind::Arithmetic, quoted);
  arithmetic.text = std::move(text);
  analyse(arithmetic.text);
  precompile(arithmetic, context());
}

void WordBuilder::add_substitution(bool quoted) {
  const NestingLevel level(context(), cursor().line());
  Lexer inner(context(), cursor());
  CommandPtr body = parse_substitution(inner);
  lexer_.adopt_here_documents(inner);
  add_expansion<Substitution>(WordPart::Kind::Substitution, quoted).body = std::move(body);
}

void WordBuilder::add_backquoted(bool quoted) {
  Cursor& in = cursor();
  const int line = in.line();
  std::string text;
  for (; !in.empty() && in.peek_char() != '`'; in.bump()) {
    if (in.peek_char() == '\\') {
      const char next = in.peek_char(1);
      if (next == '$' || next == '`' || next == '\\' || (quoted && next == '"')) in.bump();
    }
    text += in.peek_char();
  }
  if (in.empty()) fail("`");
  in.bump();

  const NestingLevel level(context(), line);
  StringSource source(text);
  Cursor inner_cursor(source, line);
  Lexer inner(context(), inner_cursor);
  CommandPtr body = parse_program(inner);
  add_expansion<Substitution>(WordPart::Kind::Substitution, quoted).body = std::move(body);
}

}  // namespace lb::parser
