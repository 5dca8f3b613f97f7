// What built-ins share in reading their arguments. All of it throws Error.
#pragma once

#include <string_view>

#include "shell/state/shell.hpp"

namespace lb::shell {

// Reads options by the utility syntax guidelines. In `letters`, a colon follows one that takes a
// value.
class OptionReader {
 public:
  OptionReader(Args args, std::string_view letters) : rest_(args.subspan(1)), letters_(letters) {}

  // The next option, or 0 when there are no more.
  char next();
  std::string_view value() const { return value_; }
  // Once next() has returned 0.
  Args operands() const { return rest_; }

 private:
  Args rest_;
  std::string_view letters_;
  std::string_view group_;
  std::string_view value_;
};

// For a built-in that has no options.
Args operands_of(Args args);
// For one whose operands may start with a dash.
inline Args after_double_dash(Args args) {
  return args.subspan(args.size() > 1 && std::string_view(args[1]) == "--" ? 2 : 1);
}

void require_at_most(Args operands, size_t most);
int require_count(std::string_view text);
int require_descriptor(std::string_view text);
Symbol& require_variable(Shell& shell, std::string_view name);

// Does the work for each operand. An error is reported without ending the loop, and gives the
// status.
template <typename Work>
int for_each_operand(Shell& shell, Args args, Args operands, Work work) {
  int status = 0;
  for (const std::string& operand : operands) {
    try {
      work(operand);
    } catch (const Error& error) {
      shell.report(args[0] + ": " + error.message);
      status = error.status;
    }
  }
  return status;
}

}  // namespace lb::shell
