#pragma once

#include <map>
#include <string>
#include <vector>

namespace lb::daemons {

// What there is to say of machines. What holds for several is said once: "a, b: text".
class Findings {
 public:
  void add(const std::string& machine, const std::string& text) {
    const auto [known, is_new] = numbers_.try_emplace(text, found_.size());
    if (is_new) return found_.push_back({machine, text});
    found_[known->second].machines += ", " + machine;
  }

  // In the order in which they were first found.
  void append_to(std::vector<std::string>& lines) const {
    for (const Finding& each : found_) lines.push_back(each.machines + ": " + each.text);
  }

 private:
  struct Finding {
    std::string machines;
    std::string text;
  };
  std::vector<Finding> found_;
  std::map<std::string, size_t> numbers_;
};

}  // namespace lb::daemons
