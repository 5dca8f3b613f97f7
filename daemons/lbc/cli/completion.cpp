#include "daemons/lbc/cli/completion.hpp"

#include "base/paths.hpp"
#include "base/words.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/lbc/reach/children.hpp"

namespace lb::daemons {
namespace {

using Words = std::vector<std::string>;

// From the lines of its help that begin like "  -l, --login  " or "  --on NAME  ".
Grammar grammar_in_help(const std::string& program) {
  const std::string help =
      run_errands({{{sibling_program(program), "--help"}}}, std::chrono::seconds(5))[0].output;
  Grammar grammar{program, {}, program == "lbrun" ? "COMMAND" : "FILE"};
  for (const std::string_view line : split_words(help, "\n")) {
    if (!line.starts_with("  -")) continue;
    std::string option;
    for (const std::string_view word : split_words(line.substr(0, line.find("  ", 2)), " ,")) {
      if (word.starts_with("--") || (word.starts_with('-') && word.size() == 2)) {
        option = word.substr(0, word.find('['));
        grammar.options[option] = "";
      } else if (!option.empty()) {
        grammar.options[option] = word;
      }
    }
  }
  return grammar;
}

class Completer {
 public:
  Completer(Grammar program, const std::function<Roster()>& roster)
      : program_(std::move(program)), command_(program_), roster_(roster) {}

  Words complete(std::span<const std::string> words) {
    const size_t last = words.size() - 1;
    bool takes_options = true;
    for (size_t i = 1; i < last; ++i) {
      const std::string& word = words[i];
      if (takes_options && word.starts_with('-')) {
        takes_options = word != "--";
        if (!value_of(word).empty() && ++i == last) return values(word, words[last]);
      } else if (command_.operand == "COMMAND") {
        return {":command " + std::to_string(i)};
      } else if (!enter(word)) {
        takes_options = program_.name == "lbc";
      }
    }
    const std::string& word = words[last];
    if (takes_options && word.starts_with('-')) return options(word);
    if (command_.operand == "COMMAND") return {":command " + std::to_string(last)};
    return operands(word);
  }

 private:
  static Words starting_with(const std::string& prefix, Words words) {
    std::erase_if(words, [&](const std::string& word) { return !word.starts_with(prefix); });
    return words;
  }

  bool enter(const std::string& name) {
    const auto found = std::ranges::find(command_.commands, name, &Grammar::name);
    if (found == command_.commands.end()) return false;
    command_ = Grammar(*found);
    command_.options.insert(program_.options.begin(), program_.options.end());
    return true;
  }

  std::string value_of(const std::string& option) const {
    const auto found = command_.options.find(option);
    return found != command_.options.end() ? found->second : "";
  }

  Words machines() const {
    Words names;
    for (const Member& member : roster_().members) names.push_back(member.name);
    if (program_.name == "lbrun") names.insert(names.end(), {"any", "auto", "local"});
    return names;
  }

  Words options(const std::string& word) const {
    Words found;
    if (const size_t equals = word.find('='); equals != std::string::npos) {
      found = values(word.substr(0, equals), word.substr(equals + 1));
      for (std::string& value : found) value.insert(0, word, 0, value[0] == ':' ? 0 : equals + 1);
      return found;
    }
    for (const auto& [name, value] : command_.options) found.push_back(name);
    return starting_with(word, found);
  }

  Words values(const std::string& option, const std::string& word) const {
    if (option == "--on" || option == "--from" || option == "--machine")
      return starting_with(word, machines());
    const std::string kind = value_of(option);
    if (const size_t open = kind.find('{'); open != std::string::npos) {
      const auto choices = split_words(std::string_view(kind).substr(open), "{,}");
      return starting_with(word, {choices.begin(), choices.end()});
    }
    return kind == "TEXT" || kind == "FILE" || kind == "DIR" ? Words{":files"} : Words();
  }

  Words operands(const std::string& word) const {
    const std::string& kind = command_.operand;
    if (kind == "MACHINE") return starting_with(word, machines());
    if (kind == "COMPONENT") return starting_with(word, {std::begin(kDaemons), std::end(kDaemons)});
    if (!kind.empty()) return {kind == "HOST" ? ":hosts" : ":files"};
    Words names;
    for (const Grammar& command : command_.commands) names.push_back(command.name);
    return starting_with(word, names);
  }

  Grammar program_;
  Grammar command_;
  const std::function<Roster()>& roster_;
};

}  // namespace

Words completions(const Grammar& lbc, std::span<const std::string> words,
                  const std::function<Roster()>& roster) {
  const std::string program(words.size() > 1 ? base_name(words[0]) : "");
  if (program != "lbc" && program != "lbrun" && program != "lbsh")
    throw std::runtime_error("usage: lbc complete lbc|lbrun|lbsh [WORD...] PREFIX");
  return Completer(program == "lbc" ? lbc : grammar_in_help(program), roster).complete(words);
}

}  // namespace lb::daemons
