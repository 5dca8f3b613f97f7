#pragma once

#include <string>
#include <vector>

namespace lb::shell {

// The commands typed at the prompt, numbered from 1.
class History {
 public:
  int first() const { return first_; }
  int last() const { return first_ + static_cast<int>(commands_.size()) - 1; }
  const std::string& at(int number) const { return commands_[number - first_]; }

  void add(std::string command, size_t most) {
    commands_.push_back(std::move(command));
    if (commands_.size() <= most) return;
    const auto excess = static_cast<int>(commands_.size() - most);
    commands_.erase(commands_.begin(), commands_.begin() + excess);
    first_ += excess;
  }
  void replace_last(std::string command) { commands_.back() = std::move(command); }

 private:
  std::vector<std::string> commands_;
  int first_ = 1;
};

}  // namespace lb::shell
