#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "parser/names.hpp"

namespace lb::parser {

class Pattern;
class Tree;

// A list whose items are in a Tree's memory. Copies share them.
template <typename T, uint32_t FirstCapacity = 1>
class Sequence {
 public:
  [[gnu::always_inline]] inline T& push_back(Tree& tree, const T& item);
  T pop_back() { return items_[--size_]; }
  void pop_front() { ++items_, --size_, --capacity_; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& operator[](size_t index) const { return items_[index]; }
  T& front() const { return items_[0]; }
  T& back() const { return items_[size_ - 1]; }

 private:
  void grow(Tree& tree);

  T* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// Owns all the nodes of one syntax tree, and frees them at once. Allocating them one by one would
// double the time that parsing takes.
class Tree : public std::enable_shared_from_this<Tree> {
 public:
  Tree();
  Tree(const Tree&) = delete;
  ~Tree();

  template <typename T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return static_cast<T*>(take(count * sizeof(T)));
  }
  template <typename T>
  T& make() {
    return *new (allocate<T>(1)) T;
  }
  [[gnu::always_inline]] std::string_view copy(std::string_view text) {
    char* kept = allocate<char>(text.size());
    std::copy(text.begin(), text.end(), kept);
    return {kept, text.size()};
  }
  Pattern& make_pattern();
  // The table keeps the name for as long as the tree lives.
  Name* hold(Name& name);

 private:
  static constexpr size_t kAlignment = alignof(void*);

  [[gnu::always_inline]] void* take(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (size > free_.size()) [[unlikely]]
      add_block(size);
    return std::exchange(free_, free_.subspan(size)).data();
  }
  void add_block(size_t least);

  alignas(kAlignment) char first_block_[768];
  std::span<char> free_{first_block_};
  std::vector<std::unique_ptr<char[]>> blocks_;
  Sequence<Name*, 12> names_;
  Sequence<Pattern*, 4> patterns_;
};

template <typename T, uint32_t FirstCapacity>
T& Sequence<T, FirstCapacity>::push_back(Tree& tree, const T& item) {
  if (size_ == capacity_) {
    if (size_ > 0) {
      grow(tree);
    } else {
      items_ = tree.allocate<T>(capacity_ = FirstCapacity);
    }
  }
  return *new (items_ + size_++) T(item);
}

template <typename T, uint32_t FirstCapacity>
void Sequence<T, FirstCapacity>::grow(Tree& tree) {
  T* larger = tree.allocate<T>(capacity_ = std::max(capacity_ * 2, 4U));
  std::uninitialized_copy(begin(), end(), larger);
  items_ = larger;
}

inline Name* Tree::hold(Name& name) {
  ++name.references;
  return names_.push_back(*this, &name);
}

}  // namespace lb::parser
