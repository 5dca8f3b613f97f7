#pragma once

#include <algorithm>

#include "parser/command.hpp"

namespace lb::parser {

// Whether the test holds for each command directly inside this one. Commands inside words and the
// bodies of functions are not visited.
template <typename Test>
bool all_children(const Command& command, Test test) {
  using Kind = Command::Kind;
  const auto holds = [&](const Command* child) { return !child || test(*child); };
  switch (command.kind) {
    case Kind::Pipeline: return std::ranges::all_of(command.as<Pipeline>().stages, holds);
    case Kind::List: return std::ranges::all_of(command.as<List>().items, holds);
    case Kind::AndOr:
      return holds(command.as<AndOr>().first) &&
             std::ranges::all_of(command.as<AndOr>().links, holds, &AndOr::Link::command);
    case Kind::Negation: return holds(command.as<Negation>().body);
    case Kind::Background: return holds(command.as<Background>().body);
    case Kind::Group: return holds(command.as<Group>().body);
    case Kind::Subshell: return holds(command.as<Subshell>().body);
    case Kind::If:
      return std::ranges::all_of(command.as<If>().branches,
                                 [&](const If::Branch& branch) {
                                   return holds(branch.condition) && holds(branch.body);
                                 }) &&
             holds(command.as<If>().otherwise);
    case Kind::Loop: return holds(command.as<Loop>().condition) && holds(command.as<Loop>().body);
    case Kind::Timed: return holds(command.as<Timed>().body);
    case Kind::Conditional: return holds(command.as<Conditional>().body);
    case Kind::ArithmeticFor: return holds(command.as<ArithmeticFor>().body);
    case Kind::For: return holds(command.as<For>().body);
    case Kind::Case: return std::ranges::all_of(command.as<Case>().items, holds, &Case::Item::body);
    default: return true;
  }
}

}  // namespace lb::parser
