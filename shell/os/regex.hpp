#pragma once

#include <regex.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace lb::shell {

// An extended regular expression of the C library.
class Regex {
 public:
  Regex(const std::string& source, bool ignores_case);
  Regex(const Regex&) = delete;
  ~Regex();

  // Why it could not be compiled, or empty.
  const std::string& error() const { return error_; }
  // On a match, passes on the whole of it and then each group.
  bool search(const std::string& text, const std::function<void(std::string_view)>& take) const;

 private:
  regex_t compiled_{};
  std::string error_;
};

// Compiling takes many times as long as matching.
class RegexCache {
 public:
  // Valid until the next call.
  const Regex& get(const std::string& source, bool utf8, bool ignores_case);

 private:
  std::map<std::string, Regex> entries_;
  std::pair<bool, bool> settings_;
};

}  // namespace lb::shell
