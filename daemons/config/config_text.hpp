// The form that the send and receive files share: LBCONFIG, lines of words, END.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.hpp"

namespace lb::daemons {

// Names the file, the line and the cause.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Place {
  std::string file;
  int line = 0;

  std::string text() const { return file + ':' + std::to_string(line); }
  [[noreturn]] void fail(const std::string& cause) const {
    throw ConfigError(text() + ": " + cause);
  }
};

// A user, group, command or machine, and where it was written.
struct Name {
  std::string text;
  Place place;
};

const Name* find_name(const std::vector<Name>& names, std::string_view text);

struct ConfigLine {
  Place place;
  std::string keyword;  // the first word, in upper case
  std::vector<std::string> values;

  // These throw if the line is otherwise.
  void expect_no_values() const;
  const std::vector<std::string>& some_values() const;
  // In "USER ann NOTUSER bob", the last two would be admitted as users.
  void expect_no_keywords(std::span<const std::string_view> keywords) const;
  void add_names(std::vector<Name>& names) const;
  // In lower case. "*" stands for the pool's machines.
  std::vector<std::string> machines() const;
};

// All throw ConfigError.
// Without blank lines and comments.
std::vector<ConfigLine> all_lines(std::string_view text, const std::string& file);
// "SEND", "RECEIVE" or "TASKS".
std::string config_kind(const std::vector<ConfigLine>& lines, const std::string& file);
// The lines after "LBCONFIG kind", of which the last is "END".
std::vector<ConfigLine> config_lines(std::string_view text, const std::string& file,
                                     std::string_view kind);

}  // namespace lb::daemons
