#include "daemons/sim/settings.hpp"

#include <fmt/core.h>

namespace lb::daemons::sim {
namespace {

std::optional<double> number_within(std::string_view text, double least, double most) {
  const auto value = to_number<double>(text);
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

}  // namespace

Settings::Settings(const ConfigLine& line, const std::vector<std::string>& known) : line_(line) {
  for (const std::string& word : line.values) {
    const size_t equals = word.find('=');
    const std::string name = lower_case(word.substr(0, equals));
    if (equals == std::string::npos) {
      words_.push_back(name);
    } else if (!contains(known, name)) {
      line.place.fail(
          fmt::format("{}: {} has {}", in_quotes(word), line.keyword,
                      known.empty() ? "no settings" : "only " + join_words(known, ", ")));
    } else if (!values_.emplace(name, lower_case(word.substr(equals + 1))).second) {
      line.place.fail(name + "= appears twice");
    }
  }
}

double Settings::number(const std::string& name, double otherwise, double least,
                        double most) const {
  if (!has(name)) return otherwise;
  if (const auto value = number_within(text(name), least, most)) return *value;
  line_.place.fail(fmt::format("{}= needs a number from {:g} to {:g}, not {}", name, least, most,
                               in_quotes(text(name))));
}

bool Settings::flag(const std::string& name, bool otherwise) const {
  if (!has(name)) return otherwise;
  if (text(name) != "yes" && text(name) != "no")
    line_.place.fail(name + "= needs yes or no, not " + in_quotes(text(name)));
  return text(name) == "yes";
}

Spread Settings::spread(const std::string& name, double most) const {
  if (!has(name)) return {};
  std::string_view value = values_.at(name);
  const bool exponential = value.starts_with("exp:");
  if (exponential) value.remove_prefix(4);
  if (const auto fixed = number_within(value, 0, most)) return {*fixed, *fixed, exponential};
  // The dash of an exponent, as in 1e-3, leaves no number before it.
  for (size_t dash = 0; !exponential && (dash = value.find('-', dash + 1)) != value.npos;) {
    const auto low = number_within(value.substr(0, dash), 0, most);
    const auto high = low ? number_within(value.substr(dash + 1), *low, most) : std::nullopt;
    if (high) return {*low, *high};
  }
  line_.place.fail(fmt::format("{}= needs N, MIN-MAX or exp:MEAN, from 0 to {:g}, not {}", name,
                               most, in_quotes(text(name))));
}

double Settings::sole_number(const std::string& meaning, double least, double most) const {
  const auto value = words_.size() == 1 ? number_within(words_[0], least, most) : std::nullopt;
  if (value) return *value;
  line_.place.fail(fmt::format("{} needs one number of {}, from {:g} to {:.0f}", line_.keyword,
                               meaning, least, most));
}

}  // namespace lb::daemons::sim
