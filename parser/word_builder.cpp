#include "parser/word_builder.hpp"

#include <algorithm>

#include "parser/assignment_words.hpp"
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
  add_text(text.substr(0, text.find('\0')), true);  // a null byte ends the string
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
  if (name.find('\\') != std::string_view::npos) {  // it has line continuations in it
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
  finish(operand, tree_);
  // A function may be read before extglob is set, so a group is looked for when it is used.
  const bool has_group = std::ranges::any_of(operand.parts, [](const WordPart& part) {
    return part.is_unquoted_literal() && part.text().find('(') != std::string_view::npos;
  });
  parameter_->operand = parameter_->has_pattern() && !has_group
                            ? make_pattern_word(operand, false, tree_)
                            : PatternWord{operand};
}

Parameter::Details& WordBuilder::details() {
  if (!parameter_->details) parameter_->details = &tree_.make<Parameter::Details>();
  return *parameter_->details;
}

// In ${!} and ${!-word} it is the parameter.
bool WordBuilder::take_bang() {
  if (cursor_.empty() || cursor_.peek_char() != '!') return false;
  const std::string_view rest = cursor_.verbatim().substr(1);
  const bool points =
      (!rest.empty() && is_name_char(rest[0])) || rest.starts_with("#}") || rest.starts_with('@');
  if (points) cursor_.bump();
  return points;
}

void WordBuilder::make_indirect() {
  if (parameter_->kind == Parameter::Kind::Elements && !cursor_.empty() &&
      (cursor_.peek_char() == '}' || cursor_.peek_char() == '@')) {
    parameter_->kind = Parameter::Kind::Keys;
    return;
  }
  const Parameter& pointer = tree_.make<Parameter>() =
      std::exchange(*parameter_, {Parameter::Kind::Indirect});
  details().pointer = &pointer;
}

bool WordBuilder::take_names_sign() {
  const std::string_view rest = cursor_.verbatim();
  if (!names_variable() || (!rest.starts_with("*}") && !rest.starts_with("@}"))) return false;
  parameter_->kind = Parameter::Kind::Names;
  parameter_->special = rest.front();
  cursor_.bump();
  return true;
}

void WordBuilder::set_subscript(const Word& subscript) {
  if (subscript.bare_text() == "@" || subscript.bare_text() == "*") {
    parameter_->kind = Parameter::Kind::Elements;
    parameter_->special = subscript.bare_text().front();
  } else {
    parameter_->kind = Parameter::Kind::Element;
    details().subscript = &make_arithmetic(subscript, context(), tree_);
  }
}

void WordBuilder::set_offset(const Word& text) {
  const bool lacks_both = text.parts.empty() && !cursor_.empty() && cursor_.peek_char() == '}';
  parameter_->op = lacks_both ? Parameter::Operator::Invalid : Parameter::Operator::Substring;
  details().offset = &make_arithmetic(text, context(), tree_);
}

void WordBuilder::set_slice_length(const Word& text) {
  details().length = &make_arithmetic(text, context(), tree_);
}

void WordBuilder::set_replacement(Word replacement) {
  finish(replacement, tree_);
  details().replacement = replacement;
}

bool WordBuilder::take_bracket(char opening, char closing, bool quoted) {
  const char next = cursor_.empty() ? '\0' : cursor_.peek_char();
  if (next != opening && (next != closing || open_brackets_ == 0)) return false;
  open_brackets_ += next == opening ? 1 : -1;
  cursor_.bump();
  add_char(next, quoted);
  return true;
}

void WordBuilder::add_arithmetic(const Word& text, bool quoted) {
  word_.parts.push_back(tree_, {make_arithmetic(text, context(), tree_), quoted});
}

void WordBuilder::add_old_arithmetic(const Word& text, bool quoted) {
  Arithmetic& arithmetic = make_arithmetic(text, context(), tree_);
  arithmetic.in_brackets = true;
  word_.parts.push_back(tree_, {arithmetic, quoted});
}

// The subscript of an assignment may hold blanks and operators.
bool WordBuilder::take_name_before_subscript() {
  const bool is_element = is_in(Lexer::Mode::Element);
  if (!is_element && (!is_in(Lexer::Mode::Command) || is_posix())) return false;
  const std::string_view rest = cursor_.verbatim();
  const size_t length = name_length(rest);
  if ((length == 0) != is_element || !rest.substr(length).starts_with('[')) return false;
  int depth = 0;
  size_t at = length;
  do {
    depth += (rest[at] == '[') - (rest[at] == ']');
  } while (++at < rest.size() && depth > 0);
  if (!rest.substr(at).starts_with('=') && !rest.substr(at).starts_with("+=")) return false;
  if (length > 0) add_text(rest.substr(0, length), false);
  cursor_.bump(length);
  return true;
}

std::string_view WordBuilder::unquoted_ending() const {
  return !word_.parts.empty() && word_.parts.back().is_unquoted_literal()
             ? word_.parts.back().text()
             : "";
}

bool WordBuilder::is_before_pattern_group() {
  const std::string_view text = unquoted_ending();
  return cursor_.peek_char() == '(' && (context().dialect.extglob || is_in(Lexer::Mode::Pattern)) &&
         !text.empty() && std::string_view("?*+@!").find(text.back()) != std::string_view::npos;
}

bool WordBuilder::add_array() {
  if (cursor_.peek_char() != '(' || !unquoted_ending().ends_with('=') ||
      !word_.parts[0].is_unquoted_literal() || name_length(word_.parts[0].text()) == 0) {
    return false;
  }
  cursor_.bump();
  const NestingLevel level(context(), cursor_.line());
  Lexer inner(context(), cursor_, tree_);
  parse_array_elements(inner, add_expansion<ArrayLiteral>(true));
  return true;
}

Command* WordBuilder::parse_commands() {
  const NestingLevel level(context(), cursor_.line());
  Lexer inner(context(), cursor_, tree_);
  Command* body = parse_substitution(inner);
  lexer_.adopt_here_documents(inner);
  return body;
}

void WordBuilder::add_substitution(bool quoted) {
  add_expansion<Substitution>(quoted).body = parse_commands();
}

bool WordBuilder::add_process_substitution() {
  const char sign = cursor_.peek_char();
  if ((sign != '<' && sign != '>') || cursor_.peek_char(1) != '(') return false;
  cursor_.bump(2);
  add_expansion<ProcessSubstitution>(true) = {parse_commands(), sign == '>'};
  return true;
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
