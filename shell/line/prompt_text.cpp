#include "shell/line/prompt_text.hpp"

#include <pwd.h>

#include "base/paths.hpp"
#include "parser/escapes.hpp"
#include "shell/expand/expand.hpp"
#include "shell/os/clock.hpp"

namespace lb::shell {
namespace {

// Readline's marks around text that takes no room on the screen.
constexpr char kStartInvisible = '\1';
constexpr char kEndInvisible = '\2';

std::string user_name() {
  const passwd* account = ::getpwuid(::geteuid());
  return account ? account->pw_name : std::to_string(::geteuid());
}

std::string host_name(bool whole) {
  char name[256] = {};
  ::gethostname(name, sizeof name - 1);
  return {name, whole ? std::strlen(name) : std::strcspn(name, ".")};
}

std::string last_component(const std::string& path) {
  return path == "/" ? path : std::string(base_name(path));
}

// What an escape that reports something stands for. `rest` follows its letter.
std::optional<std::string> fact_for(Shell& shell, char letter, std::string_view& rest) {
  const auto now = [&](const std::string& format) {
    return format_time(format, std::time(nullptr), shell.value_of("TZ").text());
  };
  switch (letter) {
    case 'u': return user_name();
    case 'h':
    case 'H': return host_name(letter == 'H');
    case 'w': return abbreviate_home(shell, shell.directory);
    case 'W': return last_component(abbreviate_home(shell, shell.directory));
    case '$': return ::geteuid() == 0 ? "#" : "$";
    case 's': return last_component(shell.own_name);
    case 'v':
    case 'V': return LBSH_VERSION;
    case 'j':
      return std::to_string(std::ranges::count_if(
          shell.jobs.all(), [](const auto& each) { return !each.second.is_hidden; }));
    case 'l': return last_component(::ttyname(STDIN_FILENO) ? ::ttyname(STDIN_FILENO) : "tty");
    case '!':
    case '#': return std::to_string(shell.history.last() + 1);
    case 'd': return now("%a %b %d");
    case 't': return now("%H:%M:%S");
    case 'T': return now("%I:%M:%S");
    case '@': return now("%I:%M %p");
    case 'A': return now("%H:%M");
    case 'D': {
      const size_t end = rest.find('}');
      if (!rest.starts_with('{') || end == std::string_view::npos) return std::nullopt;
      return now(end == 1
                     ? "%X"
                     : std::string(std::exchange(rest, rest.substr(end + 1)).substr(1, end - 1)));
    }
    default: return std::nullopt;
  }
}

// The name of a directory must neither run commands nor drive the terminal.
void append_inert(std::string& text, std::string_view fact) {
  for (const char c : printable(fact)) {
    if (c == '$' || c == '`' || c == '\\') text += '\\';
    text += c;
  }
}

std::string decode_escapes(Shell& shell, std::string_view rest) {
  std::string text;
  while (!rest.empty()) {
    const char letter = rest.size() > 1 && rest[0] == '\\' ? rest[1] : '\0';
    if (letter && (parser::digit_value(letter) < 8 || std::strchr("aenr", letter))) {
      parser::take_escape(rest, parser::Escapes::Format, text);
      continue;
    }
    const std::string_view taken = rest.substr(0, letter ? 2 : 1);
    rest.remove_prefix(taken.size());
    if (letter == '[' || letter == ']') {
      text += letter == '[' ? kStartInvisible : kEndInvisible;
    } else if (const auto fact = fact_for(shell, letter, rest)) {
      append_inert(text, *fact);
    } else {
      text += taken;
    }
  }
  return text;
}

// POSIX has a ! stand for the number of the next command, and !! for a !.
std::string with_history_number(std::string_view prompt, int number) {
  std::string text;
  for (; !prompt.empty(); prompt.remove_prefix(prompt.starts_with("!!") ? 2 : 1)) {
    text += prompt.front() == '!' && !prompt.starts_with("!!") ? std::to_string(number)
                                                               : std::string(1, prompt.front());
  }
  return text;
}

}  // namespace

std::string render_prompt(Shell& shell, std::string_view variable) {
  const std::string source = shell.value_of(variable).text();
  if (!shell.options.posix) return expand_prompt(shell, decode_escapes(shell, source));
  const std::string text = expand_prompt(shell, source);
  return variable == "PS1" ? with_history_number(text, shell.history.last() + 1) : text;
}

std::string render_prompt_text(Shell& shell, const std::string& source) {
  std::string text = expand_prompt(shell, decode_escapes(shell, source));
  std::erase_if(text, [](char c) { return c == kStartInvisible || c == kEndInvisible; });
  return text;
}

std::string abbreviate_home(Shell& shell, const std::string& path) {
  const std::string& home = shell.value_of("HOME").text();
  return home.size() > 1 && (path + '/').starts_with(home + '/') ? '~' + path.substr(home.size())
                                                                 : path;
}

std::string default_prompt(Shell& shell) {
  if (shell.options.posix) return ::geteuid() == 0 ? "# " : "$ ";
  const std::string& terminal = shell.value_of("TERM").text();
  if (terminal.empty() || terminal == "dumb" || !::isatty(STDERR_FILENO) ||
      !shell.value_of("NO_COLOR").text().empty()) {
    return R"(\u@\h:\w\$ )";
  }
  return R"(\[\e[1;32m\]\u@\h\[\e[m\]:\[\e[1;34m\]\w\[\e[m\]\$ )";
}

}  // namespace lb::shell
