#include "planner/signature.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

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

bool is_numeral(char byte) { return is_digit(byte) || byte == '.'; }

bool is_flag(std::span<const std::string> arguments, size_t index) {
  const std::string& word = arguments[index];
  const bool is_script =
      index > 0 && (arguments[index - 1] == "-c" || arguments[index - 1] == "-e") &&
      word.find(' ') != std::string::npos && word.find_first_of("./") == std::string::npos;
  return is_script || word.starts_with('-') || std::ranges::all_of(word, is_numeral) ||
         word.find_first_of(";$\n") != std::string::npos;
}

uint64_t roughly_in_millionths(double number) {
  constexpr int kKeptBits = 5;
  const auto millionths = static_cast<uint64_t>(std::min(number * 1e6, 1e18));
  const int dropped = std::max(static_cast<int>(std::bit_width(millionths)) - kKeptBits, 0);
  return millionths >> dropped << dropped;
}

}  // namespace

uint64_t flags_hash(std::span<const std::string> arguments) {
  Hash hash;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_flag(arguments, i)) hash.add(arguments[i]);
  }
  return hash.value() | 1;
}

std::vector<Amount> amounts_in(std::span<const std::string> arguments) {
  constexpr size_t kMostAmounts = 6;
  Hash hash;
  std::vector<Amount> amounts;
  uint64_t count = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!is_flag(arguments, i)) continue;
    const char* const end = arguments[i].data() + arguments[i].size();
    for (const char* next = arguments[i].data(); next != end;) {
      if (!is_numeral(*next)) {
        hash.add(*next++);
        continue;
      }
      const char* const first = std::exchange(next, std::find_if_not(next, end, is_numeral));
      // Not from_chars(), for whose sake the shell would have to load libm.
      const double number = std::strtod(std::string(first, next).c_str(), nullptr);
      ++count;
      if (const uint64_t size = roughly_in_millionths(number);
          size > 0 && amounts.size() < kMostAmounts)
        amounts.push_back({count, size});
    }
    hash.add('\0');
  }
  for (Amount& amount : amounts) amount.place = (hash.value() + amount.place) << 2 | 2;
  return amounts;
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
