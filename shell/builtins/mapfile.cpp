#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

// Reads as many lines as are wanted, or all if that is 0.
std::string read_lines(Shell& shell, int fd, char delimiter, int64_t wanted) {
  std::string text;
  if (wanted == 0 && !read_to_end(shell, fd, text)) throw system_error("cannot read");
  while (wanted > 0) {
    const LineReader::Result result = shell.input.read(delimiter, text, fd);
    if (result == LineReader::Result::Failed) throw system_error("cannot read");
    if (result == LineReader::Result::End) break;
    heed_signals(shell);
    if (result == LineReader::Result::Line) {
      text += delimiter;
      --wanted;
    }
  }
  return text;
}

}  // namespace

Outcome builtin_mapfile(Shell& shell, Args args) {
  char delimiter = '\n';
  bool trims = false;
  int fd = STDIN_FILENO;
  int64_t count = 0;
  int64_t skipped = 0;
  std::optional<int64_t> origin;
  OptionReader options(args, "C:c:d:n:O:s:tu:");
  while (const char letter = options.next()) {
    switch (letter) {
      case 'd': delimiter = options.value().empty() ? '\0' : options.value().front(); break;
      case 'n': count = require_count(options.value()); break;
      case 'O': origin = require_count(options.value()); break;
      case 's': skipped = require_count(options.value()); break;
      case 't': trims = true; break;
      case 'u': fd = require_descriptor(options.value()); break;
      default: throw Error{"bash's callbacks (-C and -c) are not supported", kMisuse};
    }
  }
  require_at_most(options.operands(), 1);
  Place place = place_of(
      shell,
      require_variable(shell, options.operands().empty() ? "MAPFILE" : options.operands()[0]));
  if (!origin) reset_array(shell, *place.symbol);
  place.has_subscript = true;
  place.index = origin.value_or(0);

  const std::string text = read_lines(shell, fd, delimiter, count == 0 ? 0 : count + skipped);
  for (std::string_view rest = text; !rest.empty();) {
    const size_t end = std::min(rest.find(delimiter), rest.size() - 1) + 1;
    const std::string_view line =
        rest.substr(0, end - (trims && rest[end - 1] == delimiter ? 1 : 0));
    rest.remove_prefix(end);
    if (skipped-- > 0) continue;
    store(shell, place, line.substr(0, line.find('\0')));
    ++place.index;
  }
  return {};
}

}  // namespace lb::shell
