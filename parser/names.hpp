// Names are looked up once, while parsing; the tree points straight at what they stand for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace lb::parser {

// The interpreter derives from this, and adds the variable and the function of that name.
struct Name {
  std::string text;
  uint32_t references = 0;
};

// Keeps the table from forgetting a name.
class NameRef {
 public:
  NameRef() = default;
  explicit NameRef(Name& name) : name_(&name) { ++name.references; }
  NameRef(NameRef&& other) noexcept : name_(std::exchange(other.name_, nullptr)) {}
  NameRef& operator=(NameRef&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~NameRef() {
    if (name_) --name_->references;
  }

  explicit operator bool() const { return name_ != nullptr; }
  Name& operator*() const { return *name_; }
  Name* operator->() const { return name_; }

 private:
  Name* name_ = nullptr;
};

class NameTable {
 public:
  virtual Name& intern(std::string_view text) = 0;

 protected:
  ~NameTable() = default;
};

}  // namespace lb::parser
