// complete and compgen.
#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/line/candidates.hpp"

namespace lb::shell {
namespace {

constexpr std::string_view kActionLetters = "abcdefjkuv";
constexpr std::string_view kActionsByLetter[] = {"alias",  "builtin", "command", "directory",
                                                 "export", "file",    "job",     "keyword",
                                                 "user",   "variable"};
constexpr std::string_view kSettings[] = {"bashdefault", "default", "dirnames", "filenames",
                                          "nosort",      "nospace", "plusdirs"};

struct Request {
  Completion completion;
  char mode = 0;  // p or r
  Args operands;
};

Request read_request(Args args) {
  Request request;
  Completion& completion = request.completion;
  OptionReader options(args, "abcdefjkuvA:C:F:G:o:P:prS:W:X:");
  while (const char letter = options.next()) {
    const std::string value(options.value());
    switch (letter) {
      case 'A':
        if (!is_completion_action(value))
          throw Error{value + ": unknown or unsupported action", kMisuse};
        completion.actions.push_back(value);
        break;
      case 'o':
        if (!contains(kSettings, value))
          throw Error{value + ": unknown or unsupported option", kMisuse};
        completion.settings.push_back(value);
        break;
      case 'p':
      case 'r': request.mode = letter; break;
      default:
        if (const size_t index = kActionLetters.find(letter); index != std::string_view::npos) {
          completion.actions.emplace_back(kActionsByLetter[index]);
        } else {
          completion.values[letter] = value;
        }
    }
  }
  request.operands = options.operands();
  return request;
}

void show(Shell& shell, const std::string& name, const Completion& completion) {
  shell.out << "complete";
  for (const std::string& setting : completion.settings) shell.out << " -o " << setting;
  for (const std::string& action : completion.actions) shell.out << " -A " << action;
  for (const auto& [letter, value] : completion.values)
    shell.out << " -" << letter << ' ' << parser::quoted_if_needed(value);
  shell.out << ' ' << parser::quoted_if_needed(name) << '\n';
}

}  // namespace

Outcome builtin_complete(Shell& shell, Args args) {
  const Request request = read_request(args);
  if (request.operands.empty() && request.mode == 'r') shell.completions.clear();
  if (request.operands.empty()) {
    for (const auto& [name, completion] : shell.completions) show(shell, name, completion);
  }
  return for_each_operand(shell, args, request.operands, [&](const std::string& name) {
    if (request.mode && !shell.completions.contains(name))
      throw Error{name + ": has no completion"};
    if (request.mode == 'p') show(shell, name, shell.completions[name]);
    if (request.mode == 'r') shell.completions.erase(name);
    if (!request.mode) shell.completions[name] = request.completion;
  });
}

Outcome builtin_compgen(Shell& shell, Args args) {
  const Request request = read_request(args);
  const std::string word = request.operands.empty() ? "" : request.operands[0];
  const std::vector<std::string> found =
      complete_by(shell, request.completion, {"compgen", word, ""});
  for (const std::string& candidate : found) shell.out << candidate << '\n';
  return found.empty() ? kFailure : 0;
}

}  // namespace lb::shell
