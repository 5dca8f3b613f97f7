#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "shell/state/value.hpp"

namespace lb::shell {

// Values by index, or by key. An associative array gives each new key the next index, and so keeps
// the order in which they came.
class Array {
 public:
  size_t size() const { return count_; }
  // One past the highest index.
  int64_t end_index() const {
    return sparse_.empty() ? std::ssize(dense_) : sparse_.rbegin()->first + 1;
  }

  const Value* find(int64_t index) const;
  const Value* find(const std::string& key) const;
  // The caller has to set the value.
  Value& at(int64_t index);
  Value& at(const std::string& key);
  void erase(int64_t index);
  void erase(const std::string& key);

  const std::string& key_at(int64_t index) const { return keys_[index]; }

  // Calls `visit(index, value)` in order, for as long as that returns true.
  template <typename Visit>
  void for_each(Visit visit, int64_t from = 0) const {
    for (int64_t index = std::max(from, first_); index < std::ssize(dense_); ++index) {
      if (dense_[index].is_set() && !visit(index, dense_[index])) return;
    }
    for (auto entry = sparse_.lower_bound(from); entry != sparse_.end(); ++entry) {
      if (!visit(entry->first, entry->second)) return;
    }
  }

 private:
  void close_gaps();

  std::vector<Value> dense_;         // an unset value is a gap
  std::map<int64_t, Value> sparse_;  // all beyond the end of dense_
  int64_t first_ = 0;                // dense_ has only gaps before this
  size_t count_ = 0;
  std::vector<std::string> keys_;
  std::unordered_map<std::string, int64_t> indexes_;
};

}  // namespace lb::shell
