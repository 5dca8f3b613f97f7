#include "shell/state/history.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>

// This needs <cstdio> first.
#include <readline/history.h>

#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

// Readline does not know that quoting starts afresh within "$( )".
bool ends_in_single_quotes(std::string_view text) {
  std::string open;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char inner = open.empty() ? '\0' : open.back();
    if (inner != '\0' && c == inner) {
      open.pop_back();
    } else if (inner == '\'') {
      continue;
    } else if (c == '\\') {
      ++i;
    } else if (c == '(' && (inner != '"' || text[i - 1] == '$')) {
      open += ')';
    } else if (c == '"' || (c == '\'' && inner != '"')) {
      open += c;
    }
  }
  return open.ends_with('\'');
}

// In $!, ${!name} and [!a] the mark belongs to the shell.
int belongs_to_shell(char* line, int index) {
  const std::string_view before(line, index);
  return before.ends_with('$') || before.ends_with("${") || before.ends_with('[') ||
         ends_in_single_quotes(before);
}

}  // namespace

int History::first() const { return history_base; }
int History::last() const { return history_base + history_length - 1; }
std::string History::at(int number) const { return history_get(number)->line; }

void History::add(const std::string& command) {
  add_history(command.c_str());
  using_history();
}

void History::replace(std::span<const std::string> commands) {
  clear();
  was_cleared = false;
  for (const std::string& command : commands) add(command);
  appended_through = last();
}

void History::erase(int number) { free_history_entry(remove_history(number - history_base)); }

void History::clear() {
  clear_history();
  holds_current = false;
  was_cleared = true;
  appended_through = 0;
}

void History::limit(int most) {
  if (history_is_stifled() && history_max_entries == most) return;
  const int newest = last();
  stifle_history(most);  // which renumbers what it keeps
  history_base = newest - history_length + 1;
}

std::optional<History::Expansion> History::expand(std::string line) const {
  static char ends_no_event[] = " \t\n\r=(\";&|";
  static char ends_search[] = ";&()|<>\"";
  history_quotes_inhibit_expansion = 1;
  history_comment_char = '#';
  history_no_expand_chars = ends_no_event;
  history_search_delimiter_chars = ends_search;
  history_inhibit_expansion_function = belongs_to_shell;
  using_history();
  char* output = nullptr;
  const int result = history_expand(line.data(), &output);
  const std::unique_ptr<char, void (*)(void*)> owner(output, std::free);
  if (result < 0) throw Error{output};
  return result == 0 ? std::nullopt : std::optional(Expansion{output, result == 2});
}

}  // namespace lb::shell
