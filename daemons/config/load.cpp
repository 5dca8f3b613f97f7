#include "daemons/config/load.hpp"

#include <cmath>
#include <limits>

namespace lb::daemons {
namespace {

struct Index {
  std::string_view name;
  double Load::*value;
};
constexpr Index kIndices[] = {
    {"LA1", &Load::la1},     {"nusers", &Load::nusers},     {"freemem", &Load::freemem},
    {"ncpus", &Load::ncpus}, {"busy", &Load::busy},         {"idle", &Load::idle},
    {"speed", &Load::speed}, {"pressure", &Load::pressure}, {"queued", &Load::queued}};

const Index* find_index(std::string_view name) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto* found = std::ranges::find_if(kIndices, [&](const Index& index) {
    return std::ranges::equal(index.name, name, {}, lower, lower);
  });
  return found != std::end(kIndices) ? found : nullptr;
}

std::optional<double> to_amount(std::string_view text) {
  const auto value = to_number<double>(text);
  return value && std::isfinite(*value) && *value >= 0 ? value : std::nullopt;
}

LoadRange parse_range(const std::string& text, const Place& place) {
  const size_t colon = text.find(':');
  const size_t dash = text.find('-', colon);
  if (dash == std::string::npos) place.fail(in_quotes(text) + " is not of the form index:min-max");
  const std::string low = text.substr(colon + 1, dash - colon - 1);
  const std::string high = text.substr(dash + 1);
  if (low == "*" && high == "*") place.fail(in_quotes(text) + ": min and max cannot both be *");
  const auto min = low == "*" ? 0.0 : to_amount(low);
  const auto max = high == "*" ? std::numeric_limits<double>::infinity() : to_amount(high);
  if (!min || !max) place.fail(in_quotes(text) + ": min and max must be numbers or *");
  if (*min > *max) place.fail(in_quotes(text) + ": min is above max");
  return {lower_case(text.substr(0, colon)), *min, *max, text, place};
}

}  // namespace

double LoadRange::value_in(const Load& load) const { return load.*find_index(index)->value; }

std::vector<LoadRange> total_load_ranges(const ConfigLine& line) {
  std::vector<LoadRange> ranges;
  for (const std::string& value : line.some_values()) {
    if (find_index(ranges.emplace_back(parse_range(value, line.place)).index) != nullptr) continue;
    line.place.fail(in_quotes(value) + ": the load indices are" + load_index_names());
  }
  return ranges;
}

std::vector<LoadRange> remote_load_ranges(const ConfigLine& line) {
  std::vector<LoadRange> ranges;
  for (const std::string& value : line.some_values()) {
    if (ranges.emplace_back(parse_range(value, line.place)).index != "ntasks") {
      line.place.fail(in_quotes(value) + ": the only index of REMOTELOAD is ntasks");
    }
  }
  return ranges;
}

std::string load_index_names() {
  std::string names;
  for (const Index& index : kIndices) (names += ' ') += index.name;
  return names;
}

bool set_load_index(Load& load, std::string_view setting) {
  const size_t equals = setting.find('=');
  const Index* index = find_index(setting.substr(0, equals));
  const auto value = to_amount(setting.substr(equals + 1));
  if (index != nullptr && value) load.*index->value = *value;
  return index != nullptr && value;
}

Load blend(Load from, const Load& to, double part) {
  for (const Index& index : kIndices)
    from.*index.value += (to.*index.value - from.*index.value) * part;
  return from;
}

wire::Line load_line(const std::string& machine, const Load& load, int decimals) {
  const double scale = std::pow(10, decimals);
  wire::Line line = wire::Line::of(machine);
  for (const Index& index : kIndices) {
    char digits[32];
    // So bounded, any that another machine has reported fits.
    const double rounded = std::round(std::min(load.*index.value, 1e15) * scale) / scale;
    char* end = std::to_chars(digits, std::end(digits), rounded, std::chars_format::fixed).ptr;
    line.add(std::string(index.name) + ':' + std::string(digits, end));
  }
  return line;
}

Load read_load(const wire::Line& line) {
  Load load;
  for (size_t i = 1; i < line.size(); ++i) {
    const std::string_view word = line.word(i);
    const auto value = to_amount(word.substr(word.find(':') + 1));
    if (!value) throw wire::Error(in_quotes(word) + " is not a load");
    if (const Index* index = find_index(word.substr(0, word.find(':'))))
      load.*index->value = *value;
  }
  return load;
}

Loads read_loads(const wire::Message& reply) {
  Loads loads;
  for (const char* keyword : {"LOCL", "MACH", "ALLx"}) {
    for (const wire::Line& line : reply.lines(keyword)) loads[line.word(0)] = read_load(line);
  }
  const wire::Section* rest = reply.find("REST");
  if (rest == nullptr || reply.lines("MEAN").empty()) return loads;
  Load mean = read_load(reply.lines("MEAN")[0]);
  mean.guessed = true;
  for (size_t i = 0; i < rest->head.size(); ++i) loads.emplace(rest->head.word(i), mean);
  return loads;
}

}  // namespace lb::daemons
