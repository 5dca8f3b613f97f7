#include <algorithm>

#include <poll.h>

#include "base/descriptors.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/builtins/read_input.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

class Splitter {
 public:
  Splitter(const Separators& separators, const InputLine& line)
      : separators_(separators), text_(line.text), escaped_(line.escaped) {
    skip_spaces();
  }

  bool at_end() const { return at_ == text_.size(); }

  std::string_view next_field() {
    const size_t start = at_;
    while (at_ < text_.size()) {
      if (separators_.kind_of(text_[at_]) < Separators::kSpace) {
        ++at_;
        continue;
      }
      const Separators::Match next = match(at_);
      if (next.kind >= Separators::kSpace) break;
      at_ += next.length;
    }
    const std::string_view field = text_.substr(start, at_ - start);
    skip_spaces();
    if (at_ < text_.size() && match(at_).kind == Separators::kDelimiter) {
      at_ += match(at_).length;
      skip_spaces();
    }
    return field;
  }

  // One field, or if there are more, all of them with the separators between.
  std::string_view remainder() {
    const size_t start = at_;
    const std::string_view field = next_field();
    if (at_ == text_.size()) return field;
    size_t end = text_.size();
    while (end > start && match(end - 1).kind == Separators::kSpace) --end;
    return text_.substr(start, end - start);
  }

 private:
  Separators::Match match(size_t at) const {
    Separators::Match found = separators_.match(text_.substr(at));
    if (!escaped_.empty() && std::ranges::binary_search(escaped_, at))
      found.kind = Separators::kOrdinary;
    return found;
  }

  void skip_spaces() {
    while (at_ < text_.size() && match(at_).kind == Separators::kSpace) ++at_;
  }

  const Separators& separators_;
  std::string_view text_;
  const std::vector<size_t>& escaped_;
  size_t at_ = 0;
};

double require_seconds(const std::string& text) {
  constexpr double kLongest = 1e9;
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(seconds >= 0)) throw Error{in_quotes(text) + " is not a number of seconds"};
  return std::min(seconds, kLongest);
}

void store_fields(Shell& shell, const InputLine& line, Args names) {
  Splitter splitter(shell.separators.current(), line);
  for (const std::string& name : names) {
    const std::string_view field =
        &name == &names.back() ? splitter.remainder() : splitter.next_field();
    if (parser::is_name(name)) {
      set_variable(shell, shell.symbols.intern(name), field);
    } else {
      store(shell, require_place(shell, name), field);
    }
  }
}

void store_array(Shell& shell, const InputLine& line, std::string_view name) {
  Place place = place_of(shell, require_variable(shell, name));
  reset_array(shell, *place.symbol);
  place.has_subscript = true;
  for (Splitter splitter(shell.separators.current(), line); !splitter.at_end(); ++place.index)
    store(shell, place, splitter.next_field());
}

void store_whole(Shell& shell, std::string_view text, Args names) {
  if (names.empty()) set_variable(shell, shell.symbols.intern("REPLY"), text);
  for (const std::string& name : names)
    store(shell, require_place(shell, name), std::exchange(text, ""));
}

}  // namespace

Outcome builtin_read(Shell& shell, Args args) {
  ReadRequest request;
  std::string_view array;
  OptionReader options(args, "a:d:ei:n:N:p:rst:u:");
  while (const char letter = options.next()) {
    const std::string_view value = options.value();
    switch (letter) {
      case 'a': array = value; break;
      case 'd': request.delimiter = value.empty() ? '\0' : value.front(); break;
      case 'N': request.ignores_delimiter = true; [[fallthrough]];
      case 'n': request.most_characters = require_count(value); break;
      case 'p': request.prompt = value; break;
      case 'r': request.raw = true; break;
      case 's': request.silent = true; break;
      case 't': request.seconds = require_seconds(std::string(value)); break;
      case 'u': request.fd = require_descriptor(value); break;
      case 'i': request.proposal = value; break;
      default: request.edits = true;
    }
  }
  const Args names = options.operands();
  if (names.empty() && array.empty() && shell.options.posix)
    throw Error{"needs the name of a variable", kMisuse};
  if (request.seconds == 0.0)
    return shell.input.is_ready(request.fd) || events_now(request.fd, POLLIN) != 0 ? 0 : kFailure;

  const auto buffer = shell.string_pool.lease();
  InputLine line{*buffer};
  const Outcome outcome = read_input(shell, request, line);
  if (outcome.jumps() || shell.traps.ending_signal() != 0) return outcome;
  try {
    if (!array.empty()) {
      store_array(shell, line, array);
    } else if (names.empty() || request.ignores_delimiter) {
      store_whole(shell, line.text, names);
    } else {
      store_fields(shell, line, names);
    }
  } catch (const Error& error) {
    throw Error{error.message, kMisuse};  // 1 would mean the end of the input
  }
  return outcome;
}

}  // namespace lb::shell
