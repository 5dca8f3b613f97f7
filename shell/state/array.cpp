#include "shell/state/array.hpp"

#include <utility>

namespace lb::shell {
namespace {

constexpr int64_t kSmallGap = 16;

}  // namespace

const Value* Array::find(int64_t index) const {
  if (index < std::ssize(dense_))
    return index >= 0 && dense_[index].is_set() ? &dense_[index] : nullptr;
  const auto entry = sparse_.find(index);
  return entry == sparse_.end() ? nullptr : &entry->second;
}

const Value* Array::find(const std::string& key) const {
  const auto entry = indexes_.find(key);
  return entry == indexes_.end() ? nullptr : &dense_[entry->second];
}

Value& Array::at(int64_t index) {
  const int64_t gap = index - std::ssize(dense_);
  if (gap >= 0 && gap <= kSmallGap && (sparse_.empty() || index < sparse_.begin()->first))
    dense_.resize(index + 1);
  Value& value = index < std::ssize(dense_) ? dense_[index] : sparse_[index];
  if (!value.is_set()) ++count_;
  first_ = std::min(first_, index);
  return value;
}

Value& Array::at(const std::string& key) {
  const auto [entry, is_new] = indexes_.try_emplace(key, std::ssize(dense_));
  if (is_new) {
    keys_.resize(dense_.size());
    keys_.push_back(key);
  }
  return at(entry->second);
}

void Array::erase(int64_t index) {
  if (!find(index)) return;
  --count_;
  if (sparse_.erase(index) > 0) return;
  dense_[index] = {};
  while (!dense_.empty() && !dense_.back().is_set()) dense_.pop_back();
  while (first_ < std::ssize(dense_) && !dense_[first_].is_set()) ++first_;
}

void Array::erase(const std::string& key) {
  const auto entry = indexes_.extract(key);
  if (!entry) return;
  erase(entry.mapped());
  if (dense_.size() > count_ * 2 + kSmallGap) close_gaps();
}

void Array::close_gaps() {
  const Array old = std::exchange(*this, {});
  old.for_each([&](int64_t index, const Value& value) {
    at(old.key_at(index)) = value;
    return true;
  });
}

}  // namespace lb::shell
