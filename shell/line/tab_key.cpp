#include "shell/line/tab_key.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

// This needs <cstdio> first.
#include <readline/readline.h>

#include "parser/escapes.hpp"
#include "parser/quote.hpp"
#include "shell/line/completer.hpp"

namespace lb::shell {
namespace {

// Readline's callbacks take no context.
struct {
  Shell* shell = nullptr;
  Candidates words;
  std::string stem;
} completing;

char* next_word(const char* /*text*/, int index) {
  const auto& words = completing.words;
  return index < std::ssize(words) ? ::strdup(words[index].c_str()) : nullptr;
}

char** complete(const char* text, int start, int end) {
  rl_attempted_completion_over = 1;
  try {
    Offer offer =
        complete_line(*completing.shell, {rl_line_buffer, static_cast<size_t>(end)}, start);
    completing.words = std::move(offer.words);
    completing.stem = std::move(offer.stem);
    rl_filename_completion_desired = offer.are_paths;
    rl_completion_suppress_append = !offer.adds_space;
  } catch (const Error& error) {  // it must not pass through Readline
    completing.shell->report(error.message);
    return nullptr;
  }
  return rl_completion_matches(text, next_word);
}

// Before Readline looks whether it is a folder.
int make_whole(char** path) {
  if (completing.stem.empty()) return 0;
  std::free(std::exchange(*path, ::strdup((completing.stem + *path).c_str())));
  return 1;
}

int is_escaped(char* line, int index) {
  return parser::ends_in_escape(std::string_view(line, index));
}

// In the style that the user began with. Readline adds any closing quote.
char* quote_path(char* path, int /*match_type*/, char* open_quote) {
  std::string quoted = parser::backslash_quoted(path);
  if (quoted.starts_with("\\~") && std::strchr(path, '/')) quoted.erase(0, 1);
  if (*open_quote) {
    quoted = *open_quote == '"' && printable(path) == path && !std::strchr(path, '!')
                 ? parser::double_quoted(path)
                 : parser::single_quoted(path);
    *open_quote = quoted.back();
    quoted.pop_back();
  }
  return ::strdup(quoted.c_str());
}

}  // namespace

void install_completion(Shell& shell) {
  completing.shell = &shell;
  rl_attempted_completion_function = complete;
  rl_completer_word_break_characters = " \t\n\"'`<>=;|&(";
  rl_completer_quote_characters = "'\"";
  rl_basic_quote_characters = "";  // or a word after a closing quote would get another
  rl_filename_quote_characters = " \t\n\\\"'`<>;|&()#$?*[]!{}^";
  rl_filename_quoting_function = quote_path;
  rl_char_is_quoted_p = is_escaped;
  rl_filename_stat_hook = make_whole;
}

bool completion_ignores_case() {
  return std::strcmp(rl_variable_value("completion-ignore-case"), "on") == 0;
}

}  // namespace lb::shell
