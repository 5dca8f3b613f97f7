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

// The room doubles, so that a word of many small pieces takes linear time.
void WordBuilder::extend_literal(std::string_view text) {
  WordPart& part = word_.parts.back();
  const std::string_view old = part.text();
  char* start = const_cast<char*>(old.data());
  if (text.size() > spare_room_) {
    spare_room_ = old.size() + text.size();
    start = tree_.allocate<char>(old.size() + spare_room_);
    std::copy(old.begin(), old.end(), start);
  }
  spare_room_ -= text.size();
  part = {part.kind, part.quoted, {start, std::copy(text.begin(), text.end(), start + old.size())}};
}

template <typename T>
T& WordBuilder::add_expansion(bool quoted) {
  T& expansion = tree_.make<T>();
  word_.parts.push_back(tree_, {expansion, quoted});
  return expansion;
}

void WordBuilder::add_single_quoted() {
  add_empty_quotes();
  cursor_.take_verbatim_until('\'', [&](std::string_view text) { extend_literal(text); });
}

void WordBuilder::add_escaped() {
  const std::string_view rest = cursor_.verbatim();
  add_char(rest.empty() ? '\\' : rest.front(), true);
  if (!rest.empty()) cursor_.bump();
}

void WordBuilder::add_dollar_quoted() {
  std::string source;
  bool escaping = false;
  for (std::string_view rest; !(rest = cursor_.verbatim()).empty(); cursor_.bump()) {
    if (rest.front() == '\'' && !escaping) break;
    escaping = rest.front() == '\\' && !escaping;
    source += rest.front();
  }
  std::string text;
  append_unescaped(source, Escapes::DollarQuote, text);
  add_text(text.c_str(), true);  // a null byte ends the string
}

Parameter& WordBuilder::add_parameter(Parameter::Kind kind, bool quoted) {
  parameter_ = &add_expansion<Parameter>(quoted);
  parameter_->kind = kind;
  return *parameter_;
}

bool WordBuilder::add_variable(bool quoted) {
  Cursor& in = cursor_;
  if (in.empty() || !is_name_start(in.peek_char())) return false;
  const size_t start = in.position();
  while (!in.empty() && is_name_char(in.peek_char())) in.bump();
  std::string_view name = in.text_since(start);
  std::string joined;
  if (!is_name(name)) {  // it has line continuations in it
    std::copy_if(name.begin(), name.end(), std::back_inserter(joined), is_name_char);
    name = joined;
  }
  add_parameter(Parameter::Kind::Variable, quoted).variable =
      tree_.hold(context().names.intern(name));
  return true;
}

bool WordBuilder::add_position(bool quoted, bool in_braces) {
  Cursor& in = cursor_;
  if (in.empty() || !is_digit(in.peek_char())) return false;
  uint32_t& position = add_parameter(Parameter::Kind::Positional, quoted).position;
  do {
    position = std::min<size_t>(size_t{position} * 10 + digit_value(in.peek_char()), UINT32_MAX);
    in.bump();
  } while (in_braces && !in.empty() && is_digit(in.peek_char()));
  return true;
}

bool WordBuilder::add_special(bool quoted) {
  Cursor& in = cursor_;
  if (in.empty() || !is_special_parameter(in.peek_char())) return false;
  add_parameter(Parameter::Kind::Special, quoted).special = in.peek_char();
  in.bump();
  return true;
}

// In ${#} and ${#-word} the sign is the parameter; in ${#x} and ${#-} it asks for a length.
bool WordBuilder::take_length_sign() {
  Cursor& in = cursor_;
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
  parameter_->op = op;
  mark_leading_tilde(operand, tree_);
  analyse(operand);
  parameter_->operand =
      parameter_->trims() ? make_pattern_word(operand, tree_) : PatternWord{operand};
}

void WordBuilder::open_parenthesis() {
  ++open_parentheses_;
  add_char('(', true);
}

bool WordBuilder::close_parenthesis() {
  if (open_parentheses_ == 0 || cursor_.empty() || cursor_.peek_char() != ')') return false;
  --open_parentheses_;
  cursor_.bump();
  add_char(')', true);
  return true;
}

void WordBuilder::add_arithmetic(const Word& text, bool quoted) {
  auto& arithmetic = add_expansion<Arithmetic>(quoted);
  arithmetic.text = text;
  analyse(arithmetic.text);
  precompile(arithmetic, context(), tree_);
}

void WordBuilder::add_substitution(bool quoted) {
  const NestingLevel level(context(), cursor_.line());
  Lexer inner(context(), cursor_, tree_);
  Command* body = parse_substitution(inner);
  lexer_.adopt_here_documents(inner);
  add_expansion<Substitution>(quoted).body = body;
}

void WordBuilder::add_backquoted(bool quoted) {
  Cursor& in = cursor_;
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
  Lexer inner(context(), inner_cursor, tree_);
  Command* body = parse_program(inner);
  add_expansion<Substitution>(quoted).body = body;
}

}  // namespace lb::parser
