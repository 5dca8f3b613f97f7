#pragma once

#include <span>
#include <string_view>

namespace lb::fuzz {

// An input's first byte says which check gets the rest.
struct Check {
  char letter;
  void (*run)(std::string_view text);
};

// Each fuzzer defines its own.
std::span<const Check> checks();

// Aborts if a property does not hold.
void require(bool holds, std::string_view property, std::string_view details = "");

// Removes the text up to the first newline, and returns it.
std::string_view take_line(std::string_view& text);

}  // namespace lb::fuzz
