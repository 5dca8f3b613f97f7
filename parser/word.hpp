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
  enum class Kind : uint8_t { Literal, Tilde, Parameter, Substitution, Arithmetic };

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
};

struct PatternWord {
  Word word;
  const Pattern* compiled = nullptr;  // null if the word has expansions
};

struct Parameter {
  static constexpr auto kKind = WordPart::Kind::Parameter;
  enum class Kind : uint8_t { Variable, Positional, Special };
  enum class Operator : uint8_t {
    None,
    Length,
    Default,
    Assign,
    Error,
    Alternative,
    ShortestPrefix,
    LongestPrefix,
    ShortestSuffix,
    LongestSuffix,
    Invalid,  // an error only when reached: scripts hide other shells' syntax behind tests
  };

  bool is_list() const { return special == '@' || special == '*'; }
  bool trims() const { return op >= Operator::ShortestPrefix && op <= Operator::LongestSuffix; }
  std::string name() const {
    if (kind == Kind::Variable) return variable->text;
    if (kind == Kind::Positional) return std::to_string(position);
    return special ? std::string(1, special) : "";
  }

  Kind kind = Kind::Special;
  Operator op = Operator::None;
  bool colon = false;
  char special = 0;
  uint32_t position = 0;
  Name* variable = nullptr;
  PatternWord operand;
};

struct Arithmetic {
  static constexpr auto kKind = WordPart::Kind::Arithmetic;
  static constexpr size_t kMaxPlaceholders = 8;

  Word text;
  // The text compiled with a placeholder for each parameter in it, or no steps if that cannot be
  // done. It holds whenever all those parameters turn out to be numbers.
  Expression compiled;
  bool has_placeholders = false;
};

}  // namespace lb::parser
