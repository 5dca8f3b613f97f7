#include "daemons/config/spelling.hpp"

#include "base/words.hpp"

namespace lb::daemons {
namespace {

// A slip adds, drops or changes a letter, or swaps two.
bool is_within(std::string_view one, std::string_view other, int slips) {
  const auto same = std::ranges::mismatch(one, other).in1 - one.begin();
  one.remove_prefix(same);
  other.remove_prefix(same);
  if (one.empty() || other.empty()) return std::ssize(one) + std::ssize(other) <= slips;
  if (slips == 0) return false;
  const auto after = [&](size_t here, size_t there) {
    return is_within(one.substr(here), other.substr(there), slips - 1);
  };
  const bool swapped =
      one.size() > 1 && other.size() > 1 && one[0] == other[1] && one[1] == other[0];
  return after(1, 0) || after(0, 1) || after(1, 1) || (swapped && after(2, 2));
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  const int most_slips = word.size() > 5 ? 2 : 1;
  for (int slips = 0; slips <= most_slips; ++slips) {
    for (const std::string_view each : known) {
      if (each != word && is_within(lower_case(word), lower_case(each), slips))
        return "; did you mean " + std::string(each) + '?';
    }
  }
  return "";
}

}  // namespace lb::daemons
