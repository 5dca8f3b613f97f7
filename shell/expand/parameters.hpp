// The values of parameters, and the tests and errors of ${…}.
#pragma once

#include <optional>
#include <string_view>

#include "parser/word.hpp"
#include "shell/os/numbers.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// The variable, if the part is just $name or ${name}.
inline const Value* plain_variable(const parser::WordPart& part) {
  if (part.kind != parser::WordPart::Kind::Parameter) return nullptr;
  const auto& parameter = part.as<parser::Parameter>();
  if (!parameter.variable || parameter.op != parser::Parameter::Operator::None) return nullptr;
  return &symbol_of(parameter.variable).variable.value;
}

// The text of any parameter but $@ and $*. It is valid until the next change of a variable.
class ParameterText {
 public:
  ParameterText(Shell& shell, const parser::Parameter& parameter)
      : shell_(shell), parameter_(parameter) {}

  std::optional<std::string_view> get();
  // Empty if unset, or under `set -u` an error.
  std::string_view required();

 private:
  std::optional<std::string_view> special();

  Shell& shell_;
  const parser::Parameter& parameter_;
  Decimal decimal_;
  std::optional<std::string> letters_;
};

int64_t length_of(Shell& shell, const parser::Parameter& parameter);
// Whether it is set and, if there is a colon, not empty.
bool passes_test(Shell& shell, const parser::Parameter& parameter, bool quoted);
void assign_default(Shell& shell, const parser::Parameter& parameter);

Error unset_parameter(const std::string& name);
Error missing_parameter(Shell& shell, const parser::Parameter& parameter);
Error bad_substitution(const parser::Parameter& parameter);

inline void require_stack(const Shell& shell) {
  if (shell.parsing.stack.exhausted()) throw Error{"nested too deeply for the stack", kMisuse};
}

}  // namespace lb::shell
