#include "parser/word_analysis.hpp"

#include <algorithm>

#include "parser/braces.hpp"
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

void inherit_side_effects(Word& word, const Arithmetic* arithmetic) {
  if (!arithmetic) return;
  // A parameter's value becomes part of the expression, and could spell an assignment.
  word.may_assign |= arithmetic->compiled.steps.empty() || arithmetic->compiled.assigns ||
                     arithmetic->has_placeholders;
  inherit_side_effects(word, arithmetic->text);
}

void inherit_side_effects(Word& word, const Parameter& parameter) {
  const bool is_prompt =
      parameter.op == Parameter::Operator::Transform && parameter.operand.word.bare_text() == "P";
  word.may_assign |= parameter.op == Parameter::Operator::Assign || is_prompt;
  word.runs_command |= is_prompt;
  inherit_side_effects(word, parameter.operand.word);
  if (const Parameter::Details* details = parameter.details) {
    // What a pointer names may have any subscript.
    word.may_assign |= details->pointer != nullptr;
    word.runs_command |= details->pointer != nullptr;
    inherit_side_effects(word, details->replacement);
    for (const Arithmetic* each : {details->subscript, details->offset, details->length})
      inherit_side_effects(word, each);
  }
}

void note_side_effects(Word& word, const WordPart& part) {
  if (part.kind == Kind::Parameter) inherit_side_effects(word, part.as<Parameter>());
  if (part.kind == Kind::Arithmetic) inherit_side_effects(word, &part.as<Arithmetic>());
  word.runs_command |= part.kind == Kind::Substitution || part.kind >= Kind::Process;
  word.may_assign |= part.kind == Kind::Array;
}

// Whether unquoted text is sure not to be a pattern. Also notes a brace.
bool is_plain_text(std::string_view text, bool ends_word, Word& word) {
  constexpr auto is_notable = [](char c) {
    return c == '*' || c == '?' || c == '(' || c == '[' || c == '{';
  };
  static constexpr auto kNotable = character_table(is_notable);
  if (std::ranges::none_of(text, [](char c) { return kNotable[static_cast<unsigned char>(c)]; }))
    return true;
  word.has_brace |= text.find('{') != kNowhere;
  const size_t bracket = text.find('[');
  return text.find_first_of("*?(") == kNowhere &&
         (bracket == kNowhere || (ends_word && text.find(']', bracket) == kNowhere));
}

bool keeps_one_field(const WordPart& part) {
  if (part.kind == Kind::Tilde || part.kind == Kind::Process) return true;
  if (!part.quoted || part.kind != Kind::Parameter) return part.quoted;
  const auto& parameter = part.as<Parameter>();
  const Word& operand = parameter.operand.word;
  return parameter.special != '@' && parameter.kind != Parameter::Kind::Indirect &&
         (!parameter.is_test() || operand.parts.empty() || operand.shape != Word::Shape::General);
}

// What follows "name=" in a word that has a tilde after that; otherwise 0.
size_t value_start(const Word& word) {
  const std::string_view text = word.parts[0].is_unquoted_literal() ? word.parts[0].text() : "";
  const size_t length = name_length(text);
  const bool assigns = length > 0 && text.substr(length).starts_with('=');
  return assigns && text.find('~') != kNowhere ? length + 1 : 0;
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
    // It may have to be expanded again, as text.
    const auto& parameter = part.as<Parameter>();
    Word effects;
    inherit_side_effects(effects, parameter);
    if (effects.has_side_effects() || parameter.op > Parameter::Operator::Length) return;
    text += kPlaceholder;
  }
  arithmetic.has_placeholders = placeholders > 0;
  if (compile_arithmetic(text, context, tree, arithmetic.compiled)) {
    arithmetic.compiled = {};  // any error is reported if the expansion is ever reached
  }
}

}  // namespace

bool has_expansions(const Word& word) {
  return std::any_of(word.parts.begin(), word.parts.end(),
                     [](const WordPart& part) { return part.kind != Kind::Literal; });
}

bool may_assign(const WordPart& part) {
  Word effects;
  note_side_effects(effects, part);
  return effects.may_assign;
}

const Parameter* whole_list(const Word& word) {
  if (word.parts.size() != 1 || word.parts[0].kind != Kind::Parameter || !word.parts[0].quoted)
    return nullptr;
  const auto& parameter = word.parts[0].as<Parameter>();
  return parameter.special == '@' && parameter.op == Parameter::Operator::None ? &parameter
                                                                               : nullptr;
}

void mark_assignment_tildes(Word& word, size_t value_start, Tree& tree) {
  mark_tildes(word, value_start, true, tree);
}

void analyse(Word& word) {
  bool one_field = true;
  for (const WordPart& part : word.parts) {
    if (part.is_unquoted_literal()) {
      one_field &= is_plain_text(part.text(), &part == &word.parts.back(), word);
    } else {
      note_side_effects(word, part);
      one_field &= keeps_one_field(part);
    }
  }
  if (!one_field) {
    word.shape = Word::Shape::General;
  } else if (word.parts.size() == 1 && word.parts[0].kind == Kind::Literal) {
    word.shape = Word::Shape::Constant;
  } else {
    word.shape = Word::Shape::OneField;
  }
}

void finish(Word& word, Tree& tree) {
  if (!word.parts.empty() && word.parts[0].text().starts_with('~'))
    mark_tildes(word, 0, false, tree);
  analyse(word);
}

void finish_argument(Word& word, const Context& context, Tree& tree) {
  analyse(word);
  if (word.has_brace && context.dialect.braceexpand && !context.dialect.posix &&
      has_brace_expansion(word)) {
    word.shape = Word::Shape::Braces;
  } else if (word.parts[0].text().starts_with('~')) {
    finish(word, tree);
  } else if (const size_t start = context.dialect.tilde_after_equals ? value_start(word) : 0) {
    mark_assignment_tildes(word, start, tree);
    analyse(word);
  }
}

PatternWord make_pattern_word(const Word& word, bool extended, Tree& tree) {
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
  pattern.compile(source, extended);
  return {word, &pattern};
}

Arithmetic& make_arithmetic(const Word& text, const Context& context, Tree& tree) {
  auto& arithmetic = tree.make<Arithmetic>();
  arithmetic.text = text;
  analyse(arithmetic.text);
  precompile(arithmetic, context, tree);
  return arithmetic;
}

}  // namespace lb::parser
