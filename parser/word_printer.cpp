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
  constexpr std::string_view kOperators[] = {"", "", "-", "=", "?", "+", "#", "##", "%", "%%", ""};
  const std::string name = parameter.name();
  if (parameter.op == Parameter::Operator::Length) return "${#" + name + "}";
  if (parameter.op == Parameter::Operator::None && parameter.position < 10 && !text_follows) {
    return '$' + name;
  }
  std::string text = "${" + name + (parameter.colon ? ":" : "");
  text += kOperators[static_cast<size_t>(parameter.op)];
  const Word& operand = parameter.operand.word;
  return text +
         (quoted && !parameter.trims() ? print_quoted(operand, kInQuotedOperand)
                                       : print_word(operand)) +
         '}';
}

std::string print_expansion(const Word& word, size_t index) {
  const WordPart& part = word.parts[index];
  if (part.kind == Kind::Tilde) return '~' + std::string(part.text());
  if (part.kind == Kind::Arithmetic) {
    return "$((" + print_quoted(part.as<Arithmetic>().text, kInHereDocument) + "))";
  }
  if (part.kind == Kind::Substitution) {
    const Command* body = part.as<Substitution>().body;
    const std::string text = body ? print(*body) : "";
    return (text.starts_with('(') ? "$( " : "$(") + text + ')';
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
    if (!part.quoted) {
      set_quotes(false);
      text += literal ? std::string(part.text()) : print_expansion(word, i);
    } else if (literal && !in_quotes && text.ends_with('$')) {
      // A quote here would start $'…'.
      text += "\"\"" + single_quoted(part.text());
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

std::string print_here_document(const Word& body) { return print_quoted(body, kInHereDocument); }

}  // namespace lb::parser
