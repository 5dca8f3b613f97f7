#include "shell/expand/expand.hpp"

#include <pwd.h>

#include "parser/braces.hpp"
#include "parser/case_folding.hpp"
#include "parser/parser.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/field_sink.hpp"
#include "shell/expand/glob.hpp"
#include "shell/expand/modifiers.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Parameter;
using parser::Word;
using parser::WordPart;
using Operator = Parameter::Operator;

struct TextSink {
  static constexpr bool kMakesFields = false;
  void add_literal(std::string_view piece, bool /*quoted*/) { text += piece; }
  void add_expanded(std::string_view piece, bool /*quoted*/) { text += piece; }

  std::string& text;
};

struct EscapingSink {
  static constexpr bool kMakesFields = false;
  void add_literal(std::string_view piece, bool quoted) { add_expanded(piece, quoted); }
  void add_expanded(std::string_view piece, bool quoted) {
    if (quoted) {
      escape(text, piece);
    } else {
      text += piece;
    }
  }

  std::string& text;
  Escape escape;
};

// Walks a word, and passes each piece of the result to the sink along with its quoting.
template <typename Sink>
class Expander {
 public:
  Expander(Shell& shell, Sink& sink) : shell_(shell), sink_(sink) {}

  void expand(std::span<const WordPart> parts) {
    for (const WordPart& part : parts) {
      if (part.kind == WordPart::Kind::Literal) {
        sink_.add_literal(part.text(), part.quoted);
      } else if (const Value* value = plain_variable(part); value && value->is_set()) {
        sink_.add_expanded(value->text(), part.quoted);
      } else {
        expansion(part);
      }
    }
  }

 private:
  [[gnu::noinline]] void expansion(const WordPart& part) {
    switch (part.kind) {
      case WordPart::Kind::Literal:  // in an operand, where it is split like any result
        return sink_.add_expanded(part.text(), part.quoted);
      case WordPart::Kind::Tilde: return tilde(part);
      case WordPart::Kind::Parameter: return parameter(part.as<Parameter>(), part.quoted);
      case WordPart::Kind::Arithmetic:
        return number(evaluate(shell_, part.as<parser::Arithmetic>()), part.quoted);
      case WordPart::Kind::Substitution:
        return substitution(part.as<parser::Substitution>(), part.quoted);
      case WordPart::Kind::Process: return process(part.as<parser::ProcessSubstitution>());
      case WordPart::Kind::Array:
        throw Error{"a list in parentheses can only be assigned", kMisuse};
    }
  }

  void number(int64_t value, bool quoted) { sink_.add_expanded(Decimal()(value), quoted); }

  void substitution(const parser::Substitution& command, bool quoted) {
    const auto output = shell_.string_pool.lease();
    substitute_command(shell_, command, *output);
    sink_.add_expanded(*output, quoted);
  }

  [[gnu::noinline]] void process(const parser::ProcessSubstitution& command) {
    sink_.add_expanded(substitute_process(shell_, command), true);
  }

  [[gnu::noinline]] void tilde(const WordPart& part) {
    const std::string user(part.text());
    auto home = home_of(shell_, user);
    if (!home) return sink_.add_literal('~' + user, false);
    if (shell_.options.posix && part.precedes_slash && home->ends_with('/')) home->remove_suffix(1);
    sink_.add_expanded(*home, true);
  }

  void parameter(const Parameter& parameter, bool quoted) {
    if (parameter.op == Operator::Invalid) throw bad_substitution(parameter);
    Subject subject(shell_, parameter);
    if (parameter.op == Operator::Length) return number(subject.length(), quoted);
    if (!parameter.is_test()) return value(parameter, subject, quoted);

    if (quoted && (!subject.is_list() || subject.is_starred())) sink_.add_expanded("", true);
    const bool has_value = subject.passes_test(quoted);
    if (has_value == (parameter.op == Operator::Alternative)) {
      if (parameter.op == Operator::Error) throw subject.missing();
      if (parameter.op != Operator::Assign) return operand(parameter.operand.word, quoted);
      subject.assign_default();
    }
    if (parameter.op != Operator::Alternative) value(parameter, subject, quoted);
  }

  void operand(const Word& word, bool quoted) {
    require_stack(shell_);
    if (quoted && word.parts.empty()) sink_.add_expanded("", true);
    for (const WordPart& part : word.parts) expansion(part);
  }

  void value(const Parameter& parameter, Subject& subject, bool quoted) {
    if (subject.is_list()) return list(parameter, subject, quoted);
    if (parameter.op < Operator::ShortestPrefix)
      return sink_.add_expanded(subject.required(), quoted);
    Modifier modifier(shell_, parameter, subject);
    const std::string_view text = subject.required();
    // An unset parameter has no text to quote or add to, but may have attributes.
    const bool stays_empty = parameter.op >= Operator::ReplaceFirst && text.empty() &&
                             !subject.text() && parameter.operand.word.bare_text() != "a";
    sink_.add_expanded(stays_empty ? text : modifier.apply(text), quoted);
  }

  [[gnu::noinline]] void list(const Parameter& parameter, Subject& subject, bool quoted) {
    if (quoted && subject.is_starred()) sink_.add_expanded("", true);
    Modifier modifier(shell_, parameter, subject);
    bool first = true;
    for (const std::string_view item : modifier.items_of(subject)) {
      if (!std::exchange(first, false)) separate(subject.is_starred(), quoted);
      sink_.add_expanded(modifier.apply(item), quoted);
    }
  }

  void separate(bool star, bool quoted) {
    if constexpr (Sink::kMakesFields) {
      if (!star || !quoted) return sink_.end_field();
    }
    sink_.add_expanded(star ? shell_.separators.joiner() : " ", quoted);
  }

  Shell& shell_;
  Sink& sink_;
};

[[gnu::noinline]] void split_fields(Shell& shell, const Word& word, Fields& fields) {
  FieldSink sink(shell, fields);
  Expander(shell, sink).expand(word.parts);
  sink.end_field();
}

[[gnu::noinline]] void expand_braces(Shell& shell, const Word& word, Fields& fields) {
  const auto take = [&](const Word& each) {
    heed_keyboard(shell.options);
    expand_fields(shell, each, fields);
  };
  if (!parser::expand_braces(word, take)) throw Error{"a brace expansion is too large", kMisuse};
}

}  // namespace

std::optional<std::string_view> home_of(Shell& shell, const std::string& user) {
  if ((user == "+" || user == "-") && !shell.options.posix) {
    const Value& directory = shell.value_of(user == "+" ? "PWD" : "OLDPWD");
    if (directory.is_set()) return directory.text();
  }
  const Value& home = shell.value_of("HOME");
  if (user.empty() && home.is_set()) return home.text();
  const passwd* account = user.empty() ? ::getpwuid(::getuid()) : ::getpwnam(user.c_str());
  if (!account) return std::nullopt;
  return account->pw_dir;
}

void expand_fields(Shell& shell, const Word& word, Fields& fields) {
  switch (word.shape) {
    case Word::Shape::Constant: fields.add() += word.parts[0].text(); return;
    case Word::Shape::OneField: return expand_text(shell, word.parts, fields.add());
    case Word::Shape::General: return split_fields(shell, word, fields);
    case Word::Shape::Braces: return expand_braces(shell, word, fields);
  }
}

void expand_text(Shell& shell, std::span<const WordPart> parts, std::string& text) {
  TextSink sink{text};
  Expander(shell, sink).expand(parts);
}

void expand_keeping_keys(Shell& shell, const Word& word, std::string& text) {
  bool in_key = false;
  for (const WordPart& part : word.parts) {
    if (part.kind == WordPart::Kind::Literal) {
      for (const char c : part.text()) {
        if (c == '[') {
          const auto start =
              std::find_if_not(text.rbegin(), text.rend(), parser::is_name_char).base();
          in_key = place_of(shell, shell.symbols.intern({start, text.end()})).is_associative();
        }
        in_key &= c != ']';
        text += c;
      }
      continue;
    }
    const auto piece = shell.string_pool.lease();
    expand_text(shell, {&part, 1}, *piece);
    for (const char c : *piece) {
      if (in_key && std::strchr("[]'\"\\$`@*", c)) text += '\\';
      text += c;
    }
  }
}

std::string_view expand_view(Shell& shell, const Word& word, std::string& buffer) {
  if (word.parts.size() == 1) {
    const WordPart& part = word.parts[0];
    if (part.kind == WordPart::Kind::Literal) return part.text();
    if (const Value* value = plain_variable(part); value && value->is_set()) return value->text();
  }
  expand_text(shell, word.parts, buffer);
  return buffer;
}

void expand_escaped(Shell& shell, const Word& word, Escape escape, std::string& text) {
  require_stack(shell);
  EscapingSink sink{text, escape};
  Expander(shell, sink).expand(word.parts);
}

const parser::Pattern& expand_pattern(Shell& shell, const parser::PatternWord& pattern,
                                      bool extended, bool ignores_case) {
  if (pattern.compiled && !ignores_case) return *pattern.compiled;
  const auto source = shell.string_pool.lease();
  expand_escaped(shell, pattern.word, parser::append_pattern_literal, *source);
  if (ignores_case) *source = parser::ignoring_case(*source, shell.locale);
  shell.scratch_pattern.compile(*source, extended);
  return shell.scratch_pattern;
}

std::string expand_prompt(Shell& shell, const std::string& text) {
  if (text.find_first_of("$`\\") == std::string::npos) return text;
  const Override quiet(shell.options.xtrace, false);
  const Override keep_status(shell.substitution_status, 0);
  std::string source = text;
  try {
    std::string expanded;
    parser::Tree tree;
    expand_text(shell, parser::parse_expandable_text(shell.parsing, tree, source, shell.line).parts,
                expanded);
    return expanded;
  } catch (const parser::SyntaxError& error) {
    shell.report("syntax error in a prompt: " + error.message);
  } catch (const Error& error) {
    shell.report(error.message);
  }
  return source;
}

}  // namespace lb::shell
