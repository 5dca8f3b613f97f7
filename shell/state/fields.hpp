#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace lb::shell {

// A list of strings that keeps their memory when it is cleared.
class Fields {
 public:
  // An empty string at the end; valid until the next call.
  std::string& add() {
    if (size_ == slots_.size()) slots_.emplace_back();
    std::string& field = slots_[size_++];
    field.clear();
    return field;
  }
  void remove_last() { --size_; }
  void remove_first(size_t count) {
    std::ranges::rotate(view(), view().begin() + static_cast<std::ptrdiff_t>(count));
    size_ -= count;
  }
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  size_t capacity() const { return slots_.size() * sizeof(std::string); }
  std::span<std::string> view() { return {slots_.data(), size_}; }

 private:
  std::vector<std::string> slots_;
  size_t size_ = 0;
};

// The expanded list of a=(b [5]=c).
struct ArrayValues {
  struct Subscript {
    size_t field;
    std::string text;
    bool appends;
  };

  void clear() {
    fields.clear();
    subscripts.clear();
  }
  size_t capacity() const { return fields.capacity(); }

  Fields fields;
  std::vector<Subscript> subscripts;
};

// $1, $2 and so on. Those of a function are the fields of the command that called it.
class Positional {
 public:
  Positional(Fields& fields, size_t first) : fields_(&fields), first_(first) {}

  std::span<const std::string> view() const { return fields_->view().subspan(first_); }
  void shift(size_t count) { first_ += count; }
  void assign(std::span<const std::string> values) {
    fields_->clear();
    first_ = 0;
    for (const std::string& value : values) fields_->add() += value;
  }

  void append(std::span<std::string> values) {
    if (first_ > fields_->size() / 2) fields_->remove_first(std::exchange(first_, 0));
    for (std::string& value : values) fields_->add().swap(value);
  }

 private:
  Fields* fields_;
  size_t first_;
};

}  // namespace lb::shell
