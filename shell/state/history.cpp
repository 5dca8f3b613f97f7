#include "shell/state/history.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>

// This needs <cstdio> first.
#include <readline/history.h>

#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

// In $!, ${!name} and [!a] the mark belongs to the shell.
int belongs_to_shell(char* line, int index) {
  const std::string_view before(line, index);
  return before.ends_with('$') || before.ends_with("${") || before.ends_with('[');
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

std::optional<std::string> History::expand(std::string line) const {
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
  if (result == 2) return "# " + std::string(output);  // :p only shows it
  return result == 0 ? std::nullopt : std::optional<std::string>(output);
}

}  // namespace lb::shell
