#include <algorithm>

#include "parser/escapes.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/builtins/printf_conversion.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

// Goes through the format once for each batch of arguments.
class Formatter {
 public:
  Formatter(Shell& shell, Args arguments) : shell_(shell), arguments_(arguments) {}

  int run(std::string_view format) {
    while (write_once(format) && used_ > 0 && used_ < arguments_.size()) {
      arguments_ = arguments_.subspan(std::exchange(used_, 0));
      next_ = 0;
      shell_.out.flush_if_large();
    }
    return failed_ ? kFailure : 0;
  }

 private:
  bool write_once(std::string_view format) {
    rest_ = format;
    while (!rest_.empty()) {
      if (rest_.front() == '\\') {
        parser::take_escape(rest_, parser::Escapes::Format, shell_.out.buffer());
      } else if (!take('%')) {
        shell_.out << rest_.front();
        rest_.remove_prefix(1);
      } else if (take('%')) {
        shell_.out << '%';
      } else if (!convert()) {
        return false;
      }
    }
    return true;
  }

  bool convert() {
    Conversion conversion(shell_);
    const size_t position = take_position();
    while (!rest_.empty() && conversion.add_flag(rest_.front())) rest_.remove_prefix(1);
    conversion.set_width(take_size(conversion));
    if (take('.')) conversion.set_precision(take_size(conversion));
    while (take('l') || take('h') || take('j') || take('z') || take('t') || take('L')) {
    }
    if (const size_t end = rest_.starts_with('(') ? rest_.find(")T") : 0;
        end > 0 && end != std::string_view::npos) {
      conversion.write_time(
          std::string(std::exchange(rest_, rest_.substr(end + 2)).substr(1, end - 1)),
          argument(position));
      failed_ |= conversion.failed();
      return true;
    }
    if (rest_.empty()) throw Error{"the format ends within a conversion"};
    const char specifier = rest_.front();
    rest_.remove_prefix(1);
    const bool goes_on = conversion.write(specifier, argument(position));
    failed_ |= conversion.failed();
    return goes_on;
  }

  // The n of "n$", or 0.
  size_t take_position() {
    const std::string_view start = rest_;
    const size_t position = take_digits();
    if (position > 0 && take('$')) return position;
    rest_ = start;
    return 0;
  }

  int64_t take_size(Conversion& conversion) {
    return take('*') ? conversion.signed_value(argument(take_position())) : take_digits();
  }

  int64_t take_digits() {
    int64_t value = 0;
    for (; !rest_.empty() && parser::is_digit(rest_.front()); rest_.remove_prefix(1)) {
      value = std::min<int64_t>(value * 10 + parser::digit_value(rest_.front()), INT32_MAX);
    }
    return value;
  }

  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  const std::string& argument(size_t position) {
    if (position == 0) position = ++next_;
    used_ = std::max(used_, position);
    return position <= arguments_.size() ? arguments_[position - 1] : missing_;
  }

  Shell& shell_;
  Args arguments_;
  const std::string missing_;
  std::string_view rest_;
  size_t next_ = 0;
  size_t used_ = 0;
  bool failed_ = false;
};

}  // namespace

Outcome builtin_printf(Shell& shell, Args args) {
  std::optional<std::string_view> variable;
  OptionReader options(args, "v:");
  while (options.next()) variable = options.value();
  const Args operands = options.operands();
  if (operands.empty()) throw Error{"needs a format", kMisuse};
  Formatter formatter(shell, operands.subspan(1));
  if (!variable) return formatter.run(operands[0]);

  const std::optional<Place> place = parse_place(shell, *variable);
  if (!place) throw Error{in_quotes(*variable) + " is not a variable name", kMisuse};
  const auto text = shell.string_pool.lease();
  int status = 0;
  {
    const Output::Capture capture(shell.out, *text);
    status = formatter.run(operands[0]);
  }
  store(shell, *place, std::string_view(*text).substr(0, text->find('\0')));
  return status;
}

}  // namespace lb::shell
