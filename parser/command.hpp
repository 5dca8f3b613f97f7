// Commands in the syntax tree. A list, and-or list or pipeline of one command is just that command.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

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
    HereDocument,
  };

  Kind kind;
  int fd;
  std::shared_ptr<Word> target;  // shared with the lexer until a here-document's body has been read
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
  };

  explicit Command(Kind its_kind) : kind(its_kind) {}
  virtual ~Command() = default;

  template <typename T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }

  const Kind kind;
  int line = 0;
  std::vector<Redirection> redirections;
};

using CommandPtr = std::unique_ptr<Command>;

template <Command::Kind K>
struct CommandOfKind : Command {
  static constexpr Kind kKind = K;
  CommandOfKind() : Command(K) {}
};

struct Assignment {
  NameRef variable;
  Word value;
};

struct SimpleCommand final : CommandOfKind<Command::Kind::Simple> {
  std::vector<Assignment> assignments;
  std::vector<Word> words;
  NameRef name;  // set if the first word is a constant
};

struct Pipeline final : CommandOfKind<Command::Kind::Pipeline> {
  std::vector<CommandPtr> stages;
};

struct AndOr final : CommandOfKind<Command::Kind::AndOr> {
  struct Link {
    bool on_success;
    CommandPtr command;
  };
  CommandPtr first;
  std::vector<Link> links;
};

struct List final : CommandOfKind<Command::Kind::List> {
  std::vector<CommandPtr> items;
};

template <Command::Kind K>
struct Wrapper final : CommandOfKind<K> {
  CommandPtr body;
};
using Negation = Wrapper<Command::Kind::Negation>;
using Background = Wrapper<Command::Kind::Background>;
using Group = Wrapper<Command::Kind::Group>;
using Subshell = Wrapper<Command::Kind::Subshell>;

struct If final : CommandOfKind<Command::Kind::If> {
  struct Branch {
    CommandPtr condition;
    CommandPtr body;
  };
  std::vector<Branch> branches;
  CommandPtr otherwise;  // may be null
};

struct Loop final : CommandOfKind<Command::Kind::Loop> {
  bool until = false;
  CommandPtr condition;
  CommandPtr body;
};

struct For final : CommandOfKind<Command::Kind::For> {
  NameRef variable;
  std::optional<std::vector<Word>> words;  // without `in`, the positional parameters
  CommandPtr body;
};

struct Case final : CommandOfKind<Command::Kind::Case> {
  struct Item {
    std::vector<PatternWord> patterns;
    CommandPtr body;  // may be null
    bool falls_through = false;
  };
  Word subject;
  std::vector<Item> items;
};

struct FunctionDefinition final : CommandOfKind<Command::Kind::FunctionDefinition> {
  NameRef name;
  std::shared_ptr<const Command> body;  // outlives the definition
};

struct Substitution final : Expansion {
  CommandPtr body;  // null for $( )

  // The interpreter's note of whether the body needs a process of its own, and of when it looked.
  mutable uint64_t judged_at = 0;
  mutable uint8_t judgement = 0;
};

}  // namespace lb::parser
