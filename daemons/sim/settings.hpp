#pragma once

#include <map>

#include "daemons/sim/scenario.hpp"

namespace lb::daemons::sim {

// A scenario's line: plain words, and NAME=VALUE in any order. Every method throws ConfigError.
class Settings {
 public:
  Settings(const ConfigLine& line, const std::vector<std::string>& known);

  const std::vector<std::string>& words() const { return words_; }
  bool has(const std::string& name) const { return values_.contains(name); }
  std::string text(const std::string& name) const { return has(name) ? values_.at(name) : ""; }
  double number(const std::string& name, double otherwise, double least, double most) const;
  bool flag(const std::string& name, bool otherwise) const;
  // From 0 to `most`; a fixed 0 if it is not given.
  Spread spread(const std::string& name, double most) const;
  // The line's only plain word.
  double sole_number(const std::string& meaning, double least, double most) const;

 private:
  const ConfigLine& line_;
  std::vector<std::string> words_;
  std::map<std::string, std::string> values_;
};

}  // namespace lb::daemons::sim
