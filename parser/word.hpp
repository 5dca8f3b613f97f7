// Words in the syntax tree. Quotes are gone: each part says whether it stood inside any.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parser/arithmetic.hpp"
#include "parser/names.hpp"
#include "parser/pattern.hpp"

namespace lb::parser {

struct Expansion {
  virtual ~Expansion() = default;
};

struct WordPart {
  enum class Kind : uint8_t { Literal, Tilde, Parameter, Substitution, Arithmetic };

  Kind kind = Kind::Literal;
  bool quoted = false;
  std::string text;  // a literal's text, or the login name after a tilde
  std::unique_ptr<Expansion> expansion;
  bool precedes_slash = false;  // for a tilde

  bool is_unquoted_literal() const { return kind == Kind::Literal && !quoted; }
  template <typename T>
  const T& as() const {
    return static_cast<const T&>(*expansion);
  }
};

struct Word {
  // How much work it takes to turn the word into fields.
  enum class Shape : uint8_t {
    Constant,  // its only part is the field
    OneField,  // nothing is split, and nothing is a pattern
    General,
  };

  std::vector<WordPart> parts;
  Shape shape = Shape::General;
  bool may_assign = false;  // to a variable, when it is expanded
  bool runs_command = false;

  bool has_side_effects() const { return may_assign || runs_command; }
  // The text of a word written with no quoting and no expansion, or null.
  const std::string* bare_text() const {
    return parts.size() == 1 && parts[0].is_unquoted_literal() ? &parts[0].text : nullptr;
  }
};

struct PatternWord {
  Word word;
  std::unique_ptr<Pattern> compiled;  // null if the word has expansions
};

struct Parameter final : Expansion {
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

  Kind kind = Kind::Special;
  Operator op = Operator::None;
  bool colon = false;
  char special = 0;
  size_t position = 0;
  NameRef variable;
  PatternWord operand;

  bool is_list() const { return special == '@' || special == '*'; }
  bool trims() const { return op >= Operator::ShortestPrefix && op <= Operator::LongestSuffix; }
  std::string name() const {
    if (kind == Kind::Variable) return variable->text;
    if (kind == Kind::Positional) return std::to_string(position);
    return special ? std::string(1, special) : "";
  }
};

struct Arithmetic final : Expansion {
  static constexpr size_t kMaxPlaceholders = 8;

  Word text;
  // The text compiled with a placeholder for each parameter in it, where that can be done. It holds
  // whenever all those parameters turn out to be numbers.
  std::optional<Expression> compiled;
  bool has_placeholders = false;
};

}  // namespace lb::parser
