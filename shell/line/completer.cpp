#include "shell/line/completer.hpp"

#include "base/paths.hpp"
#include "parser/quote.hpp"
#include "parser/token.hpp"
#include "shell/exec/balancer.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

// The words of the command that the cursor is in, without their quotes. The parser is no use here,
// as the text is unfinished.
struct Words {
  std::vector<std::string> all{""};  // the last is being typed
  bool after_redirection = false;
};

Words split_line(std::string_view line) {
  Words words;
  char quote = 0;
  std::optional<Words> outside_backquotes;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\\' && quote != '\'' && i + 1 < line.size()) {
      words.all.back() += line[++i];
    } else if (c == quote || (!quote && (c == '\'' || c == '"'))) {
      quote = quote ? '\0' : c;
    } else if (quote || !std::strchr(" \t<>\n;&|(`", c)) {
      words.all.back() += c;
    } else if (c == '`' && outside_backquotes) {
      words = *std::exchange(outside_backquotes, std::nullopt);
      words.all.back() += c;
    } else if (!std::strchr(" \t<>", c)) {
      if (c == '`') outside_backquotes = words;
      words = {};
    } else {
      const bool ends_word = !words.all.back().empty();
      if (ends_word && std::exchange(words.after_redirection, false)) words.all.pop_back();
      if (ends_word) words.all.emplace_back();
      words.after_redirection |= c == '<' || c == '>';
    }
  }
  return words;
}

bool precedes_command(const std::string& word) {
  const size_t length = parser::name_length(word);
  constexpr std::string_view kRunners[] = {
      "!",     "{",    "command", "do",   "elif", "else",  "env",   "exec",  "if",   "nice",
      "nohup", "sudo", "then",    "time", "type", "until", "which", "while", "xargs"};
  return (length > 0 && word[length] == '=') || contains(kRunners, word);
}

Offer with_prefix(const std::string& prefix, Candidates words, const std::string& suffix = "") {
  for (std::string& word : words) word.insert(0, prefix).append(suffix);
  return {words};
}

std::optional<Offer> complete_variable(Shell& shell, const std::string& word) {
  const size_t dollar = word.rfind('$');
  if (dollar == std::string::npos) return std::nullopt;
  const bool braced = word[dollar + 1] == '{';
  const size_t name = dollar + (braced ? 2 : 1);
  if (name + parser::name_length(std::string_view(word).substr(name)) < word.size())
    return std::nullopt;
  return with_prefix(word.substr(0, name), complete_action(shell, "variable", word.substr(name)),
                     braced ? "}" : "");
}

// $HOME/fi becomes the path that it stands for.
std::string with_variable_expanded(Shell& shell, const std::string& word) {
  if (!word.starts_with('$')) return word;
  const size_t start = word.starts_with("${") ? 2 : 1;
  const size_t length = parser::name_length(std::string_view(word).substr(start));
  if (length == 0 || (start == 2 && word[start + length] != '}')) return word;
  const Value& value = shell.value_of(word.substr(start, length));
  return value.is_set() ? value.text() + word.substr(length + 2 * start - 1) : word;
}

Offer complete_path(Shell& shell, const std::string& word, std::string_view action) {
  if (word.starts_with('~') && word.find('/') == std::string::npos) {
    return {with_prefix("~", complete_action(shell, "user", word.substr(1)), "/").words, false,
            false};
  }
  Candidates found = complete_action(shell, action, with_variable_expanded(shell, word));
  if (word.empty() || word.ends_with('/'))
    std::erase_if(found, [](const std::string& path) { return base_name(path).starts_with('.'); });
  return {found, true};
}

// As in "my folder"/fi, where only what follows the quote is replaced.
Offer complete_rest_of_path(Shell& shell, const std::string& stem, const std::string& rest) {
  Offer offer = complete_path(shell, stem + rest, "file");
  offer.stem = with_variable_expanded(shell, stem);
  for (std::string& path : offer.words) path.erase(0, offer.stem.size());
  return offer;
}

Candidates machines(Shell& shell, const std::string& prefix) {
  Candidates names = shell.balancer->machine_names();
  names.insert(names.end(), {"any", "auto", "local"});
  return starting_with(prefix, names);
}

// lbc knows the words of all three programs. Its answers that begin with a colon are left to us.
Candidates words_from_lbc(Shell& shell, std::span<const std::string> words) {
  std::string command =
      "LB_ON=local " + parser::single_quoted(sibling_program("lbc")) + " complete";
  for (const std::string& word : words) command += ' ' + parser::single_quoted(word);
  const std::string answer = output_of(shell, command + " 2>/dev/null </dev/null");
  const auto lines = split_words(answer, "\n");
  return {lines.begin(), lines.end()};
}

Offer complete_as_told(Shell& shell, const Completion& completion, std::string_view line,
                       std::span<const std::string> words, const std::string& word) {
  const Variables::Scope scope(shell.variables);
  for (const char* name : {"COMP_WORDS", "COMP_CWORD", "COMP_LINE", "COMP_POINT"})
    shell.variables.hide(shell.symbols.intern(name));
  Array& all = reset_array(shell, shell.symbols.intern("COMP_WORDS"));
  for (const std::string& each : words) all.at(all.end_index()).set(each);
  shell.assign("COMP_CWORD", std::to_string(words.size() - 1));
  shell.assign("COMP_LINE", line);
  shell.assign("COMP_POINT", std::to_string(line.size()));
  const Candidates found =
      complete_by(shell, completion, {words[0], word, words[words.size() - 2]});
  if (found.empty() && (completion.has("default") || completion.has("bashdefault")))
    return complete_path(shell, word, "file");
  const bool are_paths = completion.has("filenames") || completion.has("dirnames") ||
                         completion.has("plusdirs") || contains(completion.actions, "file") ||
                         contains(completion.actions, "directory");
  return {found, are_paths, !completion.has("nospace")};
}

Offer complete_argument(Shell& shell, std::string_view line, std::span<const std::string> words,
                        const std::string& word) {
  const std::string command(base_name(words[0]));
  if (const auto told = shell.completions.find(command); told != shell.completions.end()) {
    return complete_as_told(shell, Completion(told->second), line, words, word);
  }
  if (word.starts_with('%')) return with_prefix("%", complete_action(shell, "job", word.substr(1)));
  if (command == "lbc" || command == "lbrun" || command == "lbsh") {
    Candidates found = words_from_lbc(shell, words);
    if (found == Candidates{":command " + std::to_string(words.size() - 1)})
      return {complete_action(shell, "command", word)};
    if (found.empty() || !found[0].starts_with(':')) {
      for (std::string& each : found) each.erase(0, words.back().size() - word.size());
      return {found};
    }
  }
  if (command == "export" || command == "unset" || command == "readonly") {
    if (word == words.back()) return {complete_action(shell, "variable", word)};
  }
  return complete_path(
      shell, word,
      command == "cd" || command == "pushd" || command == "rmdir" ? "directory" : "file");
}

}  // namespace

Offer complete_line(Shell& shell, std::string_view line, size_t start) {
  const Words words = split_line(line);
  // Readline also breaks a word at = and at a quote.
  const std::string kept = split_line(line.substr(0, start)).all.back();
  const std::string word = words.all.back().substr(std::min(kept.size(), words.all.back().size()));
  if (kept == "LB_ON=") return {machines(shell, word)};
  if (auto offer = line.ends_with('/') ? std::nullopt : complete_variable(shell, word);
      offer && !offer->words.empty())
    return *offer;

  if (const std::string stem = kept.substr(kept.rfind('=') + 1); !stem.empty())
    return complete_rest_of_path(shell, stem, word);

  std::span<const std::string> command = words.all;
  while (command.size() > 1 && precedes_command(command[0])) command = command.subspan(1);
  if (words.after_redirection || (command.size() == 1 && !kept.empty()))
    return complete_path(shell, word, "file");
  if (command.size() > 1) return complete_argument(shell, line, command, word);
  if (word.starts_with('~') || word.find('/') != std::string::npos)
    return complete_path(shell, word, "command");
  Candidates found = complete_action(shell, "command", word);
  return found.empty() ? complete_path(shell, word, "directory") : Offer{found};
}

}  // namespace lb::shell
