// The values of parameters, and the tests and errors of ${…}.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "parser/word.hpp"
#include "shell/expand/places.hpp"
#include "shell/os/numbers.hpp"

namespace lb::shell {

// The variable, if the part is just $name or ${name}. Only that of a scalar is ever set.
inline const Value* plain_variable(const parser::WordPart& part) {
  if (part.kind != parser::WordPart::Kind::Parameter) return nullptr;
  const auto& parameter = part.as<parser::Parameter>();
  return parameter.is_plain_variable() ? &symbol_of(parameter.variable).variable.value : nullptr;
}

// What a ${…} is about, with any subscript evaluated and any pointer followed. The texts that it
// gives are valid until the next change of a variable.
class Subject {
 public:
  using Kind = parser::Parameter::Kind;

  Subject(Shell& shell, const parser::Parameter& parameter)
      : shell_(shell),
        parameter_(parameter),
        kind_(parameter.kind),
        special_(parameter.special),
        position_(parameter.position) {
    if (parameter.variable) place_.symbol = &symbol_of(parameter.variable);
    if (kind_ > Kind::Special || (place_.symbol && !place_.symbol->variable.is_plain())) resolve();
  }

  bool is_list() const { return special_ == '@' || special_ == '*'; }
  bool is_starred() const { return special_ == '*'; }
  const Place* place() const { return place_.symbol ? &place_ : nullptr; }

  // For one that is no list.
  std::optional<std::string_view> text();
  // Empty if unset, or under `set -u` an error.
  std::string_view required();

  // The items of a list; with an offset and a length, a slice of them.
  std::vector<std::string_view> items(std::optional<int64_t> offset = {},
                                      int64_t length = INT64_MAX);

  int64_t length();
  // For the text that it has just given.
  CharacterIndex& characters(std::string_view text) const;
  // Whether it is set and, if there is a colon, not empty.
  bool passes_test(bool quoted);
  void assign_default();
  Error missing();

 private:
  void resolve();
  void follow_pointer();
  std::optional<std::string_view> special();
  void add_positional(std::optional<int64_t> offset, size_t most,
                      std::vector<std::string_view>& items) const;
  void add_elements(int64_t offset, size_t most, std::vector<std::string_view>& items);

  Shell& shell_;
  const parser::Parameter& parameter_;
  Kind kind_;
  char special_;
  uint32_t position_;
  Place place_;
  Decimal decimal_;
  std::vector<std::string> made_;  // texts that are stored nowhere else
};

Error unset_parameter(const std::string& name);
Error bad_substitution(const parser::Parameter& parameter);

inline void require_stack(const Shell& shell) {
  if (shell.parsing.stack.exhausted()) throw Error{"nested too deeply for the stack", kMisuse};
}

}  // namespace lb::shell
