#include "shell/exec/routing.hpp"

#include <algorithm>

#include "base/descriptors.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using parser::Redirection;
using Kind = Redirection::Kind;

bool opens_for_writing(Kind kind) {
  return kind == Kind::Write || kind == Kind::Clobber || kind == Kind::Append;
}

bool discards(const Redirection& redirection) {
  return opens_for_writing(redirection.kind) && redirection.target->bare_text() == "/dev/null";
}

std::optional<int> copied_descriptor(const Redirection& redirection) {
  const std::string_view word = redirection.target->bare_text();
  return redirection.kind == Kind::CopyOutput && word.size() == 1 ? parse_count(word)
                                                                  : std::nullopt;
}

// False unless it discards standard output or error, or joins one to the other.
bool follow(Route& route, const Redirection& redirection) {
  const auto is_output = [](std::optional<int> fd) {
    return fd == STDOUT_FILENO || fd == STDERR_FILENO;
  };
  const std::optional<int> source = copied_descriptor(redirection);
  if (redirection.fd_variable || !is_output(redirection.fd) ||
      (!is_output(source) && !discards(redirection)))
    return false;
  route.of(redirection.fd) = source ? route.of(*source) : Route::kNowhere;
  return true;
}

// `command` otherwise runs something.
bool only_prints(const parser::SimpleCommand& command, const Symbol& name) {
  return name.builtin->is(Builtin::kRoutable) ||
         (name.text == "command" && command.words.size() > 1 &&
          command.words[1].bare_text() == "-v");
}

}  // namespace

Routing routing_for(const parser::SimpleCommand& command, const Symbol& name) {
  const std::span<const Redirection> all = command.redirections;
  if (!name.builtin || name.function.body || all.empty() ||
      std::ranges::any_of(all, [](const Redirection& each) { return each.fd_variable; }) ||
      std::ranges::any_of(command.assignments, &parser::Word::runs_command,
                          &parser::Assignment::value)) {
    return Routing::Impossible;
  }
  if (all.size() == 1 && all[0].kind >= Kind::HereString && all[0].fd == STDIN_FILENO &&
      name.text == "read")
    return Routing::Text;
  if (!only_prints(command, name) || !command.assignments.empty()) return Routing::Impossible;

  Routing routing = Routing::Descriptors;
  bool output_moved = false;
  for (const Redirection& each : all) {
    if (each.fd != STDOUT_FILENO && each.fd != STDERR_FILENO) return Routing::Impossible;
    if (const auto source = copied_descriptor(each)) {
      // A message cannot go to where the output is being captured.
      if (source == STDOUT_FILENO && !output_moved) return Routing::Impossible;
    } else if (!discards(each)) {
      // A later path could be /dev/stdout, and mean the earlier redirection.
      if (&each != all.data() || !opens_for_writing(each.kind)) return Routing::Impossible;
      routing = Routing::File;
    }
    output_moved |= each.fd == STDOUT_FILENO;
  }
  return routing;
}

std::optional<Route> route_after(Route route, std::span<const Redirection> redirections) {
  return std::ranges::all_of(redirections,
                             [&](const Redirection& each) { return follow(route, each); })
             ? std::optional(route)
             : std::nullopt;
}

bool RoutedRedirections::apply(std::span<const Redirection> redirections) {
  const auto fail = [&](const std::string& culprit) {
    const Error error = system_error(culprit);
    diversion_.emplace(shell_.out, route_);
    shell_.report(error.message);
    return false;
  };
  for (const Redirection& each : redirections) {
    int& destination = route_.of(each.fd);
    if (const auto source = copied_descriptor(each)) {
      const int fd =
          source == STDOUT_FILENO || source == STDERR_FILENO ? route_.of(*source) : *source;
      errno = EBADF;
      if (fd == source && !Descriptors::is_open_for_scripts(fd)) return fail(std::to_string(fd));
      destination = fd;
    } else if (discards(each)) {
      destination = Route::kNowhere;
    } else {
      expand_text(shell_, each.target->parts, *text_);
      if (each.kind == Kind::HereString) *text_ += '\n';
      if (each.kind >= Kind::HereString) {
        input_.emplace(shell_.input, *text_);
        return true;
      }
      file_ = open_target(shell_, each.kind, *text_);
      // With a standard descriptor closed, the file must not be taken for that.
      if (file_ && file_.get() <= STDERR_FILENO) file_ = duplicate_high(file_.get());
      if (!file_) return fail(*text_);
      destination = file_.get();
    }
  }
  diversion_.emplace(shell_.out, route_);
  return true;
}

}  // namespace lb::shell
