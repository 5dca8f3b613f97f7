#include "fuzz.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "base/words.hpp"

namespace lb::fuzz {

void require(bool holds, std::string_view property, std::string_view details) {
  if (holds) return;
  std::fprintf(stderr, "It is not true that %s: %s\n", std::string(property).c_str(),
               printable(details).c_str());
  std::abort();
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace lb::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr int kNotForCorpus = -1;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  for (const lb::fuzz::Check& check : lb::fuzz::checks()) {
    if (!input.starts_with(check.letter)) continue;
    check.run(input.substr(1));
    return 0;
  }
  return kNotForCorpus;
}
