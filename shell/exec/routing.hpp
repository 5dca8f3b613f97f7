#pragma once

#include <optional>
#include <span>

#include "parser/command.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// The commonest redirections of built-ins, done without moving descriptors about, which would take
// most of their time.

enum class Routing {
  Impossible,
  Descriptors,  // as in >&2 and 2>/dev/null
  File,         // the first redirection opens one
  Text,         // `read` with a here-document
};

// From the text alone.
Routing routing_for(const parser::SimpleCommand& command, const Symbol& name);

// Where a program's output and errors go after redirections that only discard or join them.
// Nothing if there is any other.
std::optional<Route> route_after(Route route, std::span<const parser::Redirection> redirections);

class RoutedRedirections {
 public:
  explicit RoutedRedirections(Shell& shell) : shell_(shell), text_(shell.string_pool) {}

  // As Redirections::apply().
  bool apply(std::span<const parser::Redirection> redirections);

 private:
  Shell& shell_;
  Pool<std::string>::Lease text_;

  Route route_;
  Fd file_;
  std::optional<LineReader::Text> input_;
  std::optional<Output::Diversion> diversion_;
};

}  // namespace lb::shell
