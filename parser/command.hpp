// Commands in the syntax tree. A list, and-or list or pipeline of one command is just that command.
#pragma once

#include <cstdint>
#include <optional>

#include "parser/word.hpp"

namespace lb::parser {

struct Redirection {
  enum class Kind : uint8_t {
    Read,
    Write,
    Clobber,
    Append,
    ReadWrite,
    CopyInput,
    CopyOutput,
    HereString,
    HereDocument,
  };

  Kind kind;
  int fd;
  Word* target = nullptr;       // for a here-document, its body
  Name* fd_variable = nullptr;  // for {name}>file
};

struct Command {
  enum class Kind : uint8_t {
    Simple,
    Pipeline,
    Negation,
    AndOr,
    List,
    Background,
    Group,
    Subshell,
    If,
    Loop,
    For,
    Case,
    FunctionDefinition,
    Timed,
    Arithmetic,
    ArithmeticFor,
    Conditional,
    Test,
  };

  explicit Command(Kind its_kind) : kind(its_kind) {}

  template <typename T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }

  const Kind kind;
  int line = 0;
  Sequence<Redirection> redirections;
};

template <Command::Kind K>
struct CommandOfKind : Command {
  static constexpr Kind kKind = K;
  CommandOfKind() : Command(K) {}
};

struct SimpleCommand final : CommandOfKind<Command::Kind::Simple> {
  Sequence<Assignment> assignments;
  Sequence<Word, 3> words;
  Name* name = nullptr;             // set if the first word is a constant
  bool has_array_operands = false;  // as in declare a=(b c)
};

struct Pipeline final : CommandOfKind<Command::Kind::Pipeline> {
  Sequence<Command*, 2> stages;
};

struct AndOr final : CommandOfKind<Command::Kind::AndOr> {
  struct Link {
    bool on_success;
    Command* command = nullptr;
  };
  Command* first = nullptr;
  Sequence<Link> links;
};

struct List final : CommandOfKind<Command::Kind::List> {
  Sequence<Command*, 2> items;
};

template <Command::Kind K>
struct Wrapper final : CommandOfKind<K> {
  Command* body = nullptr;
};
using Negation = Wrapper<Command::Kind::Negation>;
using Background = Wrapper<Command::Kind::Background>;
using Group = Wrapper<Command::Kind::Group>;

// [[ … ]]. Its body is made of Test, AndOr, Negation and Group.
using Conditional = Wrapper<Command::Kind::Conditional>;

// The interpreter's note of whether a body needs a process of its own, and of when it looked.
struct Verdict {
  mutable uint64_t judged_at = 0;
  mutable uint8_t findings = 0;
};

struct Subshell final : CommandOfKind<Command::Kind::Subshell> {
  Command* body = nullptr;
  Verdict verdict;
};

struct If final : CommandOfKind<Command::Kind::If> {
  struct Branch {
    Command* condition = nullptr;
    Command* body = nullptr;
  };
  Sequence<Branch> branches;
  Command* otherwise = nullptr;  // may be null
};

struct Loop final : CommandOfKind<Command::Kind::Loop> {
  bool until = false;
  Command* condition = nullptr;
  Command* body = nullptr;
};

struct For final : CommandOfKind<Command::Kind::For> {
  bool selects = false;
  Name* variable = nullptr;
  std::optional<Sequence<Word>> words;  // without `in`, the positional parameters
  Command* body = nullptr;
};

struct Case final : CommandOfKind<Command::Kind::Case> {
  struct Item {
    Sequence<PatternWord> patterns;
    Command* body = nullptr;  // may be null
    enum class Ending : uint8_t { Stop, FallThrough, TestNext } ending = Ending::Stop;
  };
  Word subject;
  Sequence<Item> items;
};

struct FunctionDefinition final : CommandOfKind<Command::Kind::FunctionDefinition> {
  Name* name = nullptr;
  Command* body = nullptr;
  const Tree* tree = nullptr;  // which the function has to keep alive
};

struct Timed final : CommandOfKind<Command::Kind::Timed> {
  bool portable = false;
  Command* body = nullptr;  // may be null
};

struct ArithmeticCommand final : CommandOfKind<Command::Kind::Arithmetic> {
  const Arithmetic* expression = nullptr;
};

struct ArithmeticFor final : CommandOfKind<Command::Kind::ArithmeticFor> {
  const Arithmetic* start = nullptr;
  const Arithmetic* condition = nullptr;  // may be null
  const Arithmetic* step = nullptr;
  Command* body = nullptr;
};

struct Test final : CommandOfKind<Command::Kind::Test> {
  enum class Form : uint8_t { Text, Unary, Binary, Numbers, Pattern, Regex };
  Form form = Form::Text;
  std::string_view op;
  Word left;
  PatternWord right;
};

struct ProcessSubstitution {
  static constexpr auto kKind = WordPart::Kind::Process;

  Command* body = nullptr;  // may be null
  bool reads = false;       // >(…)
};

struct Substitution {
  static constexpr auto kKind = WordPart::Kind::Substitution;

  Command* body = nullptr;  // null for $( )

  Verdict verdict;
};

}  // namespace lb::parser
