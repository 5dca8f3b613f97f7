// What the operators of ${…} make of a text.
#pragma once

#include "shell/expand/parameters.hpp"

namespace lb::shell {

class Modifier {
 public:
  // Expands the operands. That could change the subject, so fetch its text only afterwards.
  Modifier(Shell& shell, const parser::Parameter& parameter, const Subject& subject);

  // Valid until the next call.
  std::string_view apply(std::string_view text);
  // A slice of a list takes whole items.
  std::vector<std::string_view> items_of(Subject& subject) const;

 private:
  std::string_view substring(std::string_view text) const;
  void replace(std::string_view text);
  void append_replacement(std::string_view match);
  void change_case(std::string_view text);
  void transform(std::string_view text);

  Shell& shell_;
  const parser::Parameter& parameter_;
  const Subject& subject_;
  Pool<std::string>::Lease result_;
  const parser::Pattern* pattern_ = nullptr;
  std::string replacement_;  // in which & is the match, and a backslash quotes
  int64_t offset_ = 0;
  int64_t length_ = INT64_MAX;
};

void append_in_case(std::string_view text, bool upper, parser::Charset& charset, std::string& out);

}  // namespace lb::shell
