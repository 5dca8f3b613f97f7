#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/script.hpp"
#include "shell/line/history_file.hpp"
#include "shell/line/text_editor.hpp"

namespace lb::shell {
namespace {

constexpr int kListedByDefault = 16;

struct Request {
  bool lists = false;
  bool numbered = true;
  bool reversed = false;
  bool substitutes = false;
  std::string editor;
  Args operands;
};

bool is_negative_number(const std::string& arg) {
  return arg.starts_with('-') && parser::is_all_digits(std::string_view(arg).substr(1));
}

Request parse_request(Args args) {
  Request request;
  const size_t before_numbers = std::ranges::find_if(args, is_negative_number) - args.begin();
  OptionReader options(args.first(before_numbers), "e:lnrs");
  while (const char letter = options.next()) {
    request.lists |= letter == 'l';
    request.numbered &= letter != 'n';
    request.reversed |= letter == 'r';
    request.substitutes |= letter == 's';
    if (letter == 'e') request.editor = options.value();
  }
  request.operands = args.subspan(before_numbers - options.operands().size());
  return request;
}

int previous_entry(const History& history) {
  return history.last() - (history.holds_current ? 1 : 0);
}

int find_entry(const History& history, const std::string& text) {
  const int previous = previous_entry(history);
  if (const auto number =
          to_number<int>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0))) {
    return std::clamp(*number < 0 ? previous + 1 + *number : *number, history.first(), previous);
  }
  for (int number = previous; number >= history.first(); --number) {
    if (history.at(number).starts_with(text)) return number;
  }
  throw Error{"no command starts with '" + text + "'"};
}

std::vector<int> choose_entries(const History& history, const Request& request) {
  require_at_most(request.operands, 2);
  const Args operands = request.operands;
  const int first =
      find_entry(history, operands.empty() ? std::to_string(request.lists ? -kListedByDefault : -1)
                                           : operands[0]);
  const int last = operands.size() > 1 ? find_entry(history, operands[1])
                   : request.lists     ? previous_entry(history)
                                       : first;
  std::vector<int> numbers;
  for (int number = std::min(first, last); number <= std::max(first, last); ++number)
    numbers.push_back(number);
  if (request.reversed != (first > last)) std::ranges::reverse(numbers);
  return numbers;
}

void list_entry(Shell& shell, int number, bool numbered) {
  shell.out << (numbered ? std::to_string(number) : "") << '\t';
  for (const char c : shell.history.at(number)) shell.out << c << (c == '\n' ? "\t" : "");
  shell.out << '\n';
}

std::string substituted(const History& history, Args operands) {
  const size_t equals = operands.empty() ? std::string::npos : operands[0].find('=');
  const Args selection = operands.subspan(equals == std::string::npos ? 0 : 1);
  require_at_most(selection, 1);
  std::string command = history.at(find_entry(history, selection.empty() ? "-1" : selection[0]));
  const size_t at =
      equals == std::string::npos ? equals : command.find(operands[0].substr(0, equals));
  if (at != std::string::npos) command.replace(at, equals, operands[0].substr(equals + 1));
  return command;
}

std::string edited(Shell& shell, const Request& request) {
  std::string text;
  for (const int number : choose_entries(shell.history, request))
    text += shell.history.at(number) + '\n';

  const std::string editor =
      request.editor.empty() ? shell.value_of("FCEDIT").text() : request.editor;
  return edit_text(shell, editor.empty() ? "ed" : editor, text);
}

}  // namespace

Outcome builtin_fc(Shell& shell, Args args) {
  const Request request = parse_request(args);
  if (previous_entry(shell.history) < shell.history.first()) {
    if (request.lists) return {};
    throw Error{"the history is empty"};
  }
  if (request.lists) {
    for (const int number : choose_entries(shell.history, request))
      list_entry(shell, number, request.numbered);
    return {};
  }
  const std::string command =
      request.substitutes ? substituted(shell.history, request.operands) : edited(shell, request);
  if (shell.history.holds_current) {
    forget_in_history_file(shell, shell.history.at(shell.history.last()));
    shell.history.erase(shell.history.last());
  }
  remember_command(shell, command);
  write_all(STDERR_FILENO, command + '\n');
  return run_text(shell, command);
}

}  // namespace lb::shell
