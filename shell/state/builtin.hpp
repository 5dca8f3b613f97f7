#pragma once

#include <span>
#include <string>
#include <string_view>

#include "shell/state/outcome.hpp"

namespace lb::shell {

struct Shell;

// A command's name and its arguments.
using Args = std::span<const std::string>;

struct Builtin {
  enum Traits : unsigned {
    kRegular = 0,
    kSpecial = 1,
    // It changes nothing that a command substitution without a process of its own cannot undo.
    kUndoable = 2,
    // It changes nothing but variables and positional parameters of the function that calls it.
    kUndoableInFunction = 4,
    kExportsAssignments = 8,
    // It runs no commands and uses descriptors only through Shell::out, so its redirections need
    // not be carried out.
    kRoutable = 16,
  };

  std::string_view name;
  // Writes to Shell::out, and throws Error.
  Outcome (*run)(Shell&, Args);
  unsigned traits;

  bool is(Traits trait) const { return (traits & trait) != 0; }
};

}  // namespace lb::shell
