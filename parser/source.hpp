#pragma once

#include <string>
#include <string_view>

namespace lb::parser {

// Where commands come from. The parser asks for a line only when it cannot go on without one.
class Source {
 public:
  virtual ~Source() = default;

  // Appends one line with its newline, if it has one. False at the end of the input.
  virtual bool read_line(std::string& text, bool continues_command) = 0;
  // True only if it is known, without waiting, that nothing follows.
  virtual bool is_exhausted() const { return false; }
};

class StringSource final : public Source {
 public:
  explicit StringSource(std::string_view text) : rest_(text) {}

  bool read_line(std::string& text, bool /*continues_command*/) override {
    if (rest_.empty()) return false;
    const size_t newline = rest_.find('\n');
    const size_t length = newline == std::string_view::npos ? rest_.size() : newline + 1;
    text.append(rest_.data(), length);
    rest_.remove_prefix(length);
    return true;
  }

  bool is_exhausted() const override { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace lb::parser
