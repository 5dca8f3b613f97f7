// pushd, popd and dirs.
#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/line/prompt_text.hpp"

namespace lb::shell {
namespace {

// The working directory first.
std::vector<std::string> whole_stack(const Shell& shell) {
  std::vector<std::string> stack = shell.saved_directories;
  stack.insert(stack.begin(), shell.directory);
  return stack;
}

// For +N and -N.
std::optional<std::ptrdiff_t> position_of(const std::string& arg, size_t size) {
  const auto number =
      arg.starts_with('+') || arg.starts_with('-') ? parse_count(arg.substr(1)) : std::nullopt;
  if (number && static_cast<size_t>(*number) >= size)
    throw Error{arg + ": the stack is not that deep"};
  if (!number) return std::nullopt;
  return arg[0] == '+' ? *number : size - 1 - *number;
}

void change_directory(Shell& shell, const std::string& path) {
  const std::string args[] = {"cd", "--", path};
  builtin_cd(shell, args);
}

Outcome keep_and_show(Shell& shell, const std::vector<std::string>& stack) {
  shell.saved_directories.assign(stack.begin() + 1, stack.end());
  const std::string args[] = {"dirs"};
  return builtin_dirs(shell, args);
}

// Removes a leading -n, which asks to leave the working directory alone.
bool take_stay_option(Args& args) {
  const bool stays = args.size() > 1 && args[1] == "-n";
  args = after_double_dash(args.subspan(stays ? 1 : 0));
  require_at_most(args, 1);
  return stays;
}

}  // namespace

Outcome builtin_dirs(Shell& shell, Args args) {
  std::vector<std::string> stack = whole_stack(shell);
  std::string letters;
  for (const std::string& arg : args.subspan(1)) {
    if (const auto position = position_of(arg, stack.size())) {
      stack = {stack[*position]};
    } else if (arg.size() > 1 && arg[0] == '-' &&
               arg.find_first_not_of("clpv", 1) == std::string::npos) {
      letters += arg;
    } else {
      throw Error{arg + ": unknown option", kMisuse};
    }
  }
  const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
  if (has('c')) shell.saved_directories.clear();
  for (size_t i = 0; i < stack.size() && !has('c'); ++i) {
    if (has('v')) shell.out << (i < 10 ? " " : "") << std::to_string(i) << "  ";
    shell.out << (has('l') ? stack[i] : abbreviate_home(shell, stack[i]));
    shell.out << (has('p') || has('v') || i + 1 == stack.size() ? '\n' : ' ');
  }
  return {};
}

Outcome builtin_pushd(Shell& shell, Args args) {
  const bool stays = take_stay_option(args);
  std::vector<std::string> stack = whole_stack(shell);
  if (args.empty()) {
    if (stack.size() < 2) throw Error{"there is no other directory"};
    std::swap(stack[0], stack[1]);
  } else if (const auto position = position_of(args[0], stack.size())) {
    std::ranges::rotate(stack, stack.begin() + *position);
  } else {
    stack.insert(stack.begin() + (stays ? 1 : 0), args[0]);
  }
  if (!stays) change_directory(shell, stack[0]);
  return keep_and_show(shell, stack);
}

Outcome builtin_popd(Shell& shell, Args args) {
  const bool stays = take_stay_option(args);
  std::vector<std::string> stack = whole_stack(shell);
  if (stack.size() < 2) throw Error{"the stack is empty"};
  const auto position = args.empty() ? std::optional<std::ptrdiff_t>(stays ? 1 : 0)
                                     : position_of(args[0], stack.size());
  if (!position) throw Error{in_quotes(args[0]) + " is neither +N nor -N", kMisuse};
  stack.erase(stack.begin() + *position);
  if (*position == 0 && !stays) change_directory(shell, stack[0]);
  return keep_and_show(shell, stack);
}

}  // namespace lb::shell
