#include "shell/builtins/arguments.hpp"

#include <climits>

#include "parser/characters.hpp"

namespace lb::shell {

char OptionReader::next() {
  if (group_.empty()) {
    if (rest_.empty() || rest_[0].size() < 2 || rest_[0][0] != '-') return 0;
    group_ = std::string_view(rest_[0]).substr(1);
    rest_ = rest_.subspan(1);
    if (group_ == "-") return 0;
  }
  const char letter = group_.front();
  group_.remove_prefix(1);
  const size_t known = letter == ':' ? std::string_view::npos : letters_.find(letter);
  if (known == std::string_view::npos)
    throw Error{std::string{'-', letter} + ": unknown option", kMisuse};
  if (letters_.substr(known + 1).starts_with(':')) {
    value_ = std::exchange(group_, {});
    if (value_.empty()) {
      if (rest_.empty()) throw Error{std::string{'-', letter} + ": needs a value", kMisuse};
      value_ = rest_[0];
      rest_ = rest_.subspan(1);
    }
  }
  return letter;
}

Args operands_of(Args args) {
  OptionReader options(args, "");
  options.next();
  return options.operands();
}

void require_at_most(Args operands, size_t most) {
  if (operands.size() > most) throw Error{"too many arguments", kMisuse};
}

int require_count(std::string_view text) {
  if (!parser::is_all_digits(text))
    throw Error{"'" + std::string(text) + "' is not a number", kMisuse};
  return parse_count(text).value_or(INT_MAX);
}

int require_descriptor(std::string_view text) {
  const int fd = parse_count(text).value_or(-1);
  if (!Descriptors::is_open_for_scripts(fd))
    throw Error{in_quotes(text) + " is not an open descriptor"};
  return fd;
}

Symbol& require_variable(Shell& shell, std::string_view name) {
  if (!parser::is_name(name))
    throw Error{"'" + std::string(name) + "' is not a variable name", kMisuse};
  return shell.symbols.intern(name);
}

}  // namespace lb::shell
