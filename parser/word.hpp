// Words in the syntax tree. Quotes are gone: each part says whether it stood inside any.
#pragma once

#include <cstdint>
#include <string>

#include "parser/arithmetic.hpp"
#include "parser/pattern.hpp"
#include "parser/tree.hpp"

namespace lb::parser {

class WordPart {
 public:
  enum class Kind : uint8_t { Literal, Tilde, Parameter, Substitution, Arithmetic, Process, Array };

  WordPart(Kind its_kind, bool is_quoted, std::string_view text)
      : data_(text.data()),
        size_(static_cast<uint32_t>(text.size())),
        kind(its_kind),
        quoted(is_quoted) {}
  template <typename Expansion>
  WordPart(const Expansion& expansion, bool is_quoted)
      : data_(&expansion), kind(Expansion::kKind), quoted(is_quoted) {}

  // A literal's text, or the login name after a tilde; otherwise empty.
  std::string_view text() const { return {static_cast<const char*>(data_), size_}; }
  template <typename Expansion>
  const Expansion& as() const {
    return *static_cast<const Expansion*>(data_);
  }
  bool is_unquoted_literal() const { return kind == Kind::Literal && !quoted; }

 private:
  const void* data_;
  uint32_t size_ = 0;

 public:
  Kind kind;
  bool quoted;
  bool precedes_slash = false;  // for a tilde
};

struct Word {
  // How much work it takes to turn the word into fields.
  enum class Shape : uint8_t {
    Constant,  // its only part is the field
    OneField,  // nothing is split, and nothing is a pattern
    General,
    Braces,  // it stands for several words
  };

  bool has_side_effects() const { return may_assign || runs_command; }
  // The text of a word written with no quoting and no expansion; otherwise empty.
  std::string_view bare_text() const {
    return parts.size() == 1 && parts[0].is_unquoted_literal() ? parts[0].text() : "";
  }

  Sequence<WordPart> parts;
  Shape shape = Shape::General;
  bool may_assign = false;  // to a variable, when it is expanded
  bool runs_command = false;
  bool has_brace = false;
};

struct PatternWord {
  Word word;
  const Pattern* compiled = nullptr;  // null if the word has expansions
};

struct Arithmetic;

struct Parameter {
  static constexpr auto kKind = WordPart::Kind::Parameter;
  enum class Kind : uint8_t {
    Variable,
    Positional,
    Special,
    Element,   // ${a[i]}
    Elements,  // ${a[@]}
    Keys,      // ${!a[@]}
    Names,     // ${!prefix@}
    Indirect,  // ${!pointer}
  };
  enum class Operator : uint8_t {
    None,
    Length,
    Default,
    Assign,
    Error,
    Alternative,
    // These have a pattern.
    ShortestPrefix,
    LongestPrefix,
    ShortestSuffix,
    LongestSuffix,
    ReplaceFirst,
    ReplaceAll,
    ReplacePrefix,
    ReplaceSuffix,
    UpperFirst,
    UpperAll,
    LowerFirst,
    LowerAll,
    // These have none.
    Substring,
    Transform,  // ${v@Q}
    Invalid,    // an error only when reached: scripts hide other shells' syntax behind tests
  };
  // What few parameters have.
  struct Details {
    const Arithmetic* subscript = nullptr;
    const Parameter* pointer = nullptr;
    const Arithmetic* offset = nullptr;
    const Arithmetic* length = nullptr;
    Word replacement;
  };

  bool is_plain_variable() const { return kind == Kind::Variable && op == Operator::None; }
  bool is_list() const { return special == '@' || special == '*'; }
  bool is_test() const { return op >= Operator::Default && op <= Operator::Alternative; }
  bool has_pattern() const { return op >= Operator::ShortestPrefix && op <= Operator::LowerAll; }
  bool replaces() const { return op >= Operator::ReplaceFirst && op <= Operator::ReplaceSuffix; }

  Kind kind = Kind::Special;
  Operator op = Operator::None;
  bool colon = false;
  char special = 0;  // for any kind of list, @ or *
  uint32_t position = 0;
  Name* variable = nullptr;
  PatternWord operand;
  Details* details = nullptr;
};

struct Arithmetic {
  static constexpr auto kKind = WordPart::Kind::Arithmetic;
  static constexpr size_t kMaxPlaceholders = 8;

  Word text;
  // The text compiled with a placeholder for each parameter in it, or no steps if that cannot be
  // done. It holds whenever all those parameters turn out to be numbers.
  Expression compiled;
  bool has_placeholders = false;
  bool in_brackets = false;  // as $[…], where quotes and parentheses need not be paired
};

struct Assignment {
  Name* variable = nullptr;  // null for an element of an ArrayLiteral
  const Arithmetic* subscript = nullptr;
  Word value;
  bool appends = false;
};

// The parentheses of a=(b c).
struct ArrayLiteral {
  static constexpr auto kKind = WordPart::Kind::Array;

  Sequence<Assignment> elements;
};

inline const ArrayLiteral* array_ending(const Word& word) {
  const bool found = !word.parts.empty() && word.parts.back().kind == ArrayLiteral::kKind;
  return found ? &word.parts.back().as<ArrayLiteral>() : nullptr;
}

}  // namespace lb::parser
