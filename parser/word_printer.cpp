#include "parser/word_printer.hpp"

#include "parser/characters.hpp"
#include "parser/printer.hpp"
#include "parser/quote.hpp"

namespace lb::parser {
namespace {

using Kind = WordPart::Kind;

// The characters that need a backslash in each kind of quoted text.
constexpr std::string_view kInHereDocument = "$`\\";
constexpr std::string_view kInDoubleQuotes = "$`\\\"";
constexpr std::string_view kInQuotedOperand = "$`\\\"}";

std::string print_quoted(const Word& word, std::string_view special);

std::string print_parameter(const Parameter& parameter, bool quoted, bool text_follows) {
  using Operator = Parameter::Operator;
  constexpr std::string_view kOperators[] = {"",   "",   "-",  "=",  "?",  "+",  "#",
                                             "##", "%",  "%%", "/",  "//", "/#", "/%",
                                             "^",  "^^", ",",  ",,", "",   "@",  ""};
  const std::string name = print_name(parameter);
  if (parameter.op == Operator::Length) return "${#" + name + "}";
  if (parameter.op == Operator::None && parameter.kind <= Parameter::Kind::Special &&
      parameter.position < 10 && !text_follows) {
    return '$' + name;
  }
  std::string text = "${" + name + (parameter.colon ? ":" : "");
  text += kOperators[static_cast<size_t>(parameter.op)];
  const Word& operand = parameter.operand.word;
  const bool quotes_operand = quoted && (parameter.is_test() || parameter.op == Operator::Invalid);
  const std::string rest =
      quotes_operand ? print_quoted(operand, kInQuotedOperand) : print_word(operand);
  // What made it invalid may have been quotes, which the tree does not keep.
  if (parameter.op == Operator::Invalid && !rest.empty() &&
      (is_name_char(rest[0]) || is_special_parameter(rest[0]) ||
       rest.find_first_of("[:=+%^,/") == 0))
    text += quoted ? "\"\"" : "''";
  text += rest;
  if (parameter.replaces() && !parameter.details->replacement.parts.empty())
    text += '/' + print_word(parameter.details->replacement);
  if (parameter.op == Operator::Substring) {
    text += print_word(parameter.details->offset->text);
    if (parameter.details->length) text += ':' + print_word(parameter.details->length->text);
  }
  return text + '}';
}

std::string print_commands(char sign, const Command* body) {
  const std::string text = body ? print(*body) : "";
  return std::string{sign, '('} + (text.starts_with('(') ? " " : "") + text + ')';
}

std::string print_array(const ArrayLiteral& array) {
  std::string text = "(";
  for (const Assignment& element : array.elements)
    text += (text.size() > 1 ? " " : "") + print_assignment(element);
  return text + ')';
}

std::string print_expansion(const Word& word, size_t index) {
  const WordPart& part = word.parts[index];
  if (part.kind == Kind::Tilde) return '~' + std::string(part.text());
  if (part.kind == Kind::Arithmetic) {
    const std::string text = print_arithmetic(&part.as<Arithmetic>());
    return part.as<Arithmetic>().in_brackets ? "$[" + text + "]" : "$((" + text + "))";
  }
  if (part.kind == Kind::Substitution) return print_commands('$', part.as<Substitution>().body);
  if (part.kind == Kind::Array) return print_array(part.as<ArrayLiteral>());
  if (part.kind == Kind::Process) {
    const auto& process = part.as<ProcessSubstitution>();
    return print_commands(process.reads ? '>' : '<', process.body);
  }
  const std::string_view next = index + 1 < word.parts.size() ? word.parts[index + 1].text() : "";
  const bool text_follows = !next.empty() && is_name_char(next.front());
  return print_parameter(part.as<Parameter>(), part.quoted, text_follows);
}

std::string print_quoted_part(const Word& word, size_t index, std::string_view special) {
  const WordPart& part = word.parts[index];
  if (part.kind != Kind::Literal) return print_expansion(word, index);
  if (part.text().empty()) return "\"\"";
  std::string text;
  for (const char c : part.text()) {
    if (special.find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  return text;
}

std::string print_quoted(const Word& word, std::string_view special) {
  std::string text;
  for (size_t i = 0; i < word.parts.size(); ++i) text += print_quoted_part(word, i, special);
  return text;
}

bool can_follow_backslash(const WordPart& part) {
  return part.kind == Kind::Literal && !part.text().empty() && !part.text().starts_with('\n');
}

}  // namespace

std::string print_word(const Word& word) {
  std::string text;
  bool in_quotes = false;
  const auto set_quotes = [&](bool wanted) {
    if (std::exchange(in_quotes, wanted) != wanted) text += '"';
  };
  for (size_t i = 0; i < word.parts.size(); ++i) {
    const WordPart& part = word.parts[i];
    const bool literal = part.kind == Kind::Literal;
    if (!part.quoted || part.kind >= Kind::Process) {
      set_quotes(false);
      text += literal ? std::string(part.text()) : print_expansion(word, i);
      // A lone $ must not join what follows, as in $`a` or $"".
      if (literal && text.ends_with('$') && i + 1 < word.parts.size() &&
          !can_follow_backslash(word.parts[i + 1]))
        text.insert(text.size() - 1, 1, '\\');
    } else if (can_follow_backslash(part) && i > 0 && word.parts[i - 1].is_unquoted_literal() &&
               text.ends_with('$')) {
      // A quote here would start $'…'.
      text += '\\' + std::string(part.text().substr(0, 1)) + single_quoted(part.text().substr(1));
    } else if (literal && (part.text().empty() || word.parts.size() == 1)) {
      set_quotes(false);
      text += single_quoted(part.text());
    } else {
      set_quotes(true);
      text += print_quoted_part(word, i, kInDoubleQuotes);
    }
  }
  set_quotes(false);
  return text;
}

std::string print_assignment(const Assignment& assignment) {
  std::string text = assignment.variable ? assignment.variable->text : "";
  if (assignment.subscript) text += '[' + print_word(assignment.subscript->text) + ']';
  if (!text.empty()) text += assignment.appends ? "+=" : "=";
  return text + print_word(assignment.value);
}

std::string print_arithmetic(const Arithmetic* arithmetic) {
  std::string text;
  for (size_t i = 0; arithmetic && i < arithmetic->text.parts.size(); ++i) {
    const bool is_literal = arithmetic->text.parts[i].kind == Kind::Literal;
    for (const char c : print_quoted_part(arithmetic->text, i, kInHereDocument)) {
      // Here a backslash protects a quote only within quotes.
      const bool needs_quotes = c == '"' && is_literal && !arithmetic->in_brackets;
      text += needs_quotes ? R"("\"")" : std::string(1, c);
    }
  }
  return text;
}

std::string print_name(const Parameter& parameter) {
  const std::string special = parameter.special ? std::string(1, parameter.special) : "";
  switch (parameter.kind) {
    case Parameter::Kind::Variable: return parameter.variable->text;
    case Parameter::Kind::Positional: return std::to_string(parameter.position);
    case Parameter::Kind::Element:
      return parameter.variable->text + '[' + print_word(parameter.details->subscript->text) + ']';
    case Parameter::Kind::Elements: return parameter.variable->text + '[' + special + ']';
    case Parameter::Kind::Keys: return '!' + parameter.variable->text + '[' + special + ']';
    case Parameter::Kind::Names: return '!' + parameter.variable->text + special;
    case Parameter::Kind::Indirect: return '!' + print_name(*parameter.details->pointer);
    default: return special;
  }
}

std::string print_here_document(const Word& body) { return print_quoted(body, kInHereDocument); }

}  // namespace lb::parser
