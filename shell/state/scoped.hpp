#pragma once

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace lb::shell {

// Gives a place another value while it lives.
template <typename T>
class Override {
 public:
  Override(T& place, std::type_identity_t<T> value)
      : place_(place), before_(std::exchange(place, std::move(value))) {}
  Override(const Override&) = delete;
  ~Override() { place_ = std::move(before_); }

 private:
  T& place_;
  T before_;
};

// Buffers that are used again, so that a running loop does not allocate.
template <typename T>
class Pool {
 public:
  // An empty buffer. Leases end in the reverse of the order in which they began.
  class Lease {
   public:
    explicit Lease(Pool& pool) : pool_(pool) {
      if (pool.in_use_ == pool.items_.size()) [[unlikely]]
        pool.grow();
      item_ = pool.items_[pool.in_use_++].get();
      item_->clear();
    }
    Lease(const Lease&) = delete;
    ~Lease() {
      if (item_->capacity() > kLargestKept) [[unlikely]]
        release_memory(*item_);
      --pool_.in_use_;
    }

    T& operator*() const { return *item_; }
    T* operator->() const { return item_; }

   private:
    Pool& pool_;
    T* item_;
  };

  Lease lease() { return Lease(*this); }

 private:
  static constexpr size_t kLargestKept = 1 << 20;

  [[gnu::noinline]] void grow() { items_.push_back(std::make_unique<T>()); }
  [[gnu::noinline]] static void release_memory(T& item) {
    T empty;
    std::swap(item, empty);
  }

  std::vector<std::unique_ptr<T>> items_;
  size_t in_use_ = 0;
};

}  // namespace lb::shell
