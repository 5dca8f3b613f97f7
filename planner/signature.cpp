#include "planner/signature.hpp"

#include <algorithm>

namespace lb::planner {
namespace {

// FNV-1a.
class Hash {
 public:
  void add(char byte) { value_ = (value_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3; }
  void add(std::string_view word) {
    for (const char byte : word) add(byte);
    add('\0');
  }
  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 0xcbf29ce484222325;
};

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_flag(std::string_view word) {
  const bool is_number = std::ranges::all_of(word, [](char c) { return is_digit(c) || c == '.'; });
  return word.starts_with('-') || is_number || word.find_first_of(";$\n") != std::string_view::npos;
}

}  // namespace

uint64_t flags_hash(std::span<const std::string> arguments) {
  Hash hash;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool is_script = i > 0 && (arguments[i - 1] == "-c" || arguments[i - 1] == "-e") &&
                           arguments[i].find(' ') != std::string::npos &&
                           arguments[i].find_first_of("./") == std::string::npos;
    if (is_script || is_flag(arguments[i])) hash.add(arguments[i]);
  }
  return hash.value() | 1;
}

uint64_t shape_hash(std::span<const std::string> words) {
  Hash hash;
  for (const std::string& word : words) {
    for (const char byte : word) {
      if (!is_digit(byte)) hash.add(byte);
    }
    hash.add('\0');
  }
  return hash.value();
}

uint32_t short_hash(std::string_view program, std::span<const std::string> arguments) {
  constexpr int kBits = 20;
  Hash hash;
  hash.add(std::to_string(flags_hash(arguments)));
  hash.add(program);
  return static_cast<uint32_t>(hash.value() >> (40 - kBits)) & ((1U << kBits) - 1);
}

}  // namespace lb::planner
