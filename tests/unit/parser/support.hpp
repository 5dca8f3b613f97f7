#pragma once

#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "parser/parser.hpp"

namespace lb::parser::test {

class Names final : public NameTable {
 public:
  Name& intern(std::string_view text) override {
    return names_.try_emplace(std::string(text), Name{std::string(text)}).first->second;
  }
  size_t references() const {
    size_t count = 0;
    for (const auto& [text, name] : names_) count += name.references;
    return count;
  }

 private:
  std::map<std::string, Name> names_;
};

struct Fixture {
  std::vector<std::shared_ptr<const Command>> parse(std::string_view text) {
    StringSource source(text);
    Parser parser(context, source);
    std::vector<std::shared_ptr<const Command>> commands;
    while (auto command = parser.next_command()) commands.push_back(std::move(command));
    return commands;
  }

  Names names;
  Aliases aliases;
  Dialect dialect;
  Context context{names, aliases, dialect};
};

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }

 private:
  std::mt19937 engine_;
};

// Every field of a tree that bears on its meaning, as text. It shares no code with the printer.
std::string dump(const Command& command);

// One complete command that uses any part of the language.
std::string random_script(Dice& dice);

}  // namespace lb::parser::test
