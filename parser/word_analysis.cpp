#include "parser/word_analysis.hpp"

#include <algorithm>

#include "parser/characters.hpp"

namespace lb::parser {
namespace {

using Kind = WordPart::Kind;
constexpr size_t kNowhere = std::string_view::npos;

// Adds a literal to `parts`, split at its tilde-prefixes. `first` is where one may stand other
// than after a colon. A prefix that runs into quotes or an expansion is no prefix.
void split_at_tildes(std::string_view text, size_t first, bool after_colons, bool ends_word,
                     Tree& tree, Sequence<WordPart>& parts) {
  size_t done = 0;
  const auto add_literal = [&](size_t end) {
    if (end > done) parts.push_back(tree, {Kind::Literal, false, text.substr(done, end - done)});
  };
  for (size_t at = text.find('~'); at != kNowhere; at = text.find('~', at + 1)) {
    if (at != first && !(after_colons && at > 0 && text[at - 1] == ':')) continue;
    const size_t end = std::min(text.find_first_of(after_colons ? "/:" : "/", at), text.size());
    if (end == text.size() && !ends_word) break;
    add_literal(at);
    WordPart& tilde =
        parts.push_back(tree, {Kind::Tilde, false, text.substr(at + 1, end - at - 1)});
    tilde.precedes_slash = text.substr(end).starts_with('/');
    done = end;
  }
  add_literal(text.size());
}

void mark_tildes(Word& word, size_t first, bool after_colons, Tree& tree) {
  const auto has_tilde = [](const WordPart& part) {
    return part.is_unquoted_literal() && part.text().find('~') != kNowhere;
  };
  if (std::none_of(word.parts.begin(), word.parts.end(), has_tilde)) return;
  Sequence<WordPart> parts;
  for (const WordPart& part : word.parts) {
    if (has_tilde(part)) {
      split_at_tildes(part.text(), first, after_colons, &part == &word.parts.back(), tree, parts);
    } else {
      parts.push_back(tree, part);
    }
    first = kNowhere;
  }
  word.parts = parts;
}

void inherit_side_effects(Word& word, const Word& inner) {
  word.may_assign |= inner.may_assign;
  word.runs_command |= inner.runs_command;
}

void note_side_effects(Word& word, const WordPart& part) {
  if (part.kind == Kind::Parameter) {
    const auto& parameter = part.as<Parameter>();
    word.may_assign |= parameter.op == Parameter::Operator::Assign;
    inherit_side_effects(word, parameter.operand.word);
  } else if (part.kind == Kind::Arithmetic) {
    // A parameter's value becomes part of the expression, and could spell an assignment.
    const auto& arithmetic = part.as<Arithmetic>();
    word.may_assign |= arithmetic.compiled.steps.empty() || arithmetic.compiled.assigns ||
                       arithmetic.has_placeholders;
    inherit_side_effects(word, arithmetic.text);
  }
  word.runs_command |= part.kind == Kind::Substitution;
}

bool keeps_one_field(const WordPart& part, bool ends_word) {
  if (part.kind == Kind::Tilde) return true;
  if (part.is_unquoted_literal()) {
    bool in_bracket = false;
    for (const char c : part.text()) {
      if (c == '*' || c == '?' || (in_bracket && c == ']')) return false;
      in_bracket |= c == '[';
    }
    return !in_bracket || ends_word;
  }
  if (!part.quoted || part.kind != Kind::Parameter) return part.quoted;
  const auto& parameter = part.as<Parameter>();
  return parameter.special != '@' && (parameter.trims() || parameter.operand.word.parts.empty() ||
                                      parameter.operand.word.shape != Word::Shape::General);
}

}  // namespace

bool has_expansions(const Word& word) {
  return std::any_of(word.parts.begin(), word.parts.end(),
                     [](const WordPart& part) { return part.kind != Kind::Literal; });
}

size_t assigned_name_length(const Word& word) {
  if (!word.parts.front().is_unquoted_literal()) return 0;
  const std::string_view text = word.parts.front().text();
  const size_t length = name_length(text);
  return length < text.size() && text[length] == '=' ? length : 0;
}

void mark_leading_tilde(Word& word, Tree& tree) {
  if (!word.parts.empty() && word.parts[0].text().starts_with('~'))
    mark_tildes(word, 0, false, tree);
}

void mark_assignment_tildes(Word& word, size_t value_start, Tree& tree) {
  mark_tildes(word, value_start, true, tree);
}

void analyse(Word& word) {
  bool one_field = true;
  for (const WordPart& part : word.parts) {
    note_side_effects(word, part);
    one_field = one_field && keeps_one_field(part, &part == &word.parts.back());
  }
  if (!one_field) {
    word.shape = Word::Shape::General;
  } else if (word.parts.size() == 1 && word.parts[0].kind == Kind::Literal) {
    word.shape = Word::Shape::Constant;
  } else {
    word.shape = Word::Shape::OneField;
  }
}

PatternWord make_pattern_word(const Word& word, Tree& tree) {
  if (has_expansions(word)) return {word};
  std::string source;
  for (const WordPart& part : word.parts) {
    if (part.quoted) {
      append_pattern_literal(source, part.text());
    } else {
      source += part.text();
    }
  }
  Pattern& pattern = tree.make_pattern();
  pattern.compile(source);
  return {word, &pattern};
}

void precompile(Arithmetic& arithmetic, const Context& context, Tree& tree) {
  std::string text;
  size_t placeholders = 0;
  for (const WordPart& part : arithmetic.text.parts) {
    if (part.kind == Kind::Literal) {
      text += part.text();
      continue;
    }
    if (part.kind != Kind::Parameter || ++placeholders > Arithmetic::kMaxPlaceholders) return;
    const auto& parameter = part.as<Parameter>();
    if (parameter.is_list() || parameter.op > Parameter::Operator::Length) return;
    text += kPlaceholder;
  }
  arithmetic.has_placeholders = placeholders > 0;
  if (compile_arithmetic(text, context, tree, arithmetic.compiled)) {
    arithmetic.compiled = {};  // any error is reported if the expansion is ever reached
  }
}

}  // namespace lb::parser
