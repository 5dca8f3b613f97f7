#include "daemons/policy/costs.hpp"

#include <bit>
#include <cmath>

#include "base/paths.hpp"

namespace lb::daemons {
namespace {

// A loop with a counter among its arguments must not drive out all else.
constexpr size_t kMostForOneProgram = 128;
constexpr size_t kLongestProgram = 200;
constexpr double kWeightOfNews = 0.25;
// Starting a program costs about as much as this much input does.
constexpr uint64_t kFixedBytes = 16384;
// Of a size, up to which an estimate is exact.
constexpr double kLargestStretch = 8;
constexpr double kSteadySpread = 0.5;

int magnitude_of(uint64_t bytes) {
  return bytes == 0 ? 0 : static_cast<int>(std::bit_width(std::max(bytes, kFixedBytes)));
}

double stretch(double from_bytes, double to_bytes) {
  return (to_bytes + kFixedBytes) / (from_bytes + kFixedBytes);
}

uint64_t whole(double value) { return static_cast<uint64_t>(std::min(value + 0.5, 1e18)); }

}  // namespace

Profile::Profile(const planner::Task& task)
    : program(task.words[0].substr(0, kLongestProgram)),
      flags(planner::flags_hash(std::span(task.words).subspan(1))),
      input_bytes(task.input_bytes) {
  if (input_bytes == 0) amounts = planner::amounts_in(std::span(task.words).subspan(1));
}

wire::Line lesson_line(const Lesson& lesson) {
  const auto& [profile, usage] = lesson;
  wire::Line line = wire::Line::of(profile.program, profile.flags, profile.input_bytes,
                                   wire::usage_line(usage).words_from(0));
  for (const auto& [place, millionths] : profile.amounts) {
    line.add(place);
    line.add(millionths);
  }
  return line;
}

Lesson read_lesson(const wire::Line& line) {
  Lesson lesson{{}, wire::read_usage(wire::Line::of(line.words_from(3)))};
  lesson.profile.program = line.word(0).substr(0, kLongestProgram);
  lesson.profile.flags = line.number<uint64_t>(1);
  lesson.profile.input_bytes = line.number<uint64_t>(2);
  constexpr size_t kFirstAmount = 6;
  for (size_t i = kFirstAmount; i < std::min(line.size(), kMostForOneProgram); i += 2)
    lesson.profile.amounts.push_back({line.number<uint64_t>(i), line.number<uint64_t>(i + 1)});
  return lesson;
}

void CostTable::learn(const Profile& profile, const wire::Usage& usage) {
  const size_t before = learnt_.size();
  enter(learnt_, profile, usage);
  for (const auto& [place, millionths] : profile.amounts) {
    Record& record = learnt_[{profile.program, place}];
    // Starting takes its own time, so the shortest runs are never in proportion.
    blend(record, millionths, usage, record.cpu_us / 2);
  }
  if (learnt_.size() > before) make_room(profile.program);
}

void CostTable::give(Profile profile, const wire::Usage& usage) {
  profile.program = std::string(base_name(profile.program));
  enter(given_, profile, usage);
}

void CostTable::enter(Records& records, const Profile& profile, const wire::Usage& usage) {
  for (const uint64_t flags : {profile.flags, uint64_t{0}}) {
    blend(records[{profile.program, flags, magnitude_of(profile.input_bytes)}], profile.input_bytes,
          usage, 0);
  }
}

// A miss is measured against no less than `least_cpu_us`.
void CostTable::blend(Record& record, uint64_t size, const wire::Usage& usage,
                      double least_cpu_us) {
  const auto bytes = static_cast<double>(size);
  const auto cpu_us = static_cast<double>(usage.cpu_us);
  const auto peak_kb = static_cast<double>(usage.peak_kb);
  const double weight = std::max(1.0 / static_cast<double>(++record.runs), kWeightOfNews);
  const auto mix = [&](double& old, double news) { old += weight * (news - old); };
  const double expected = record.cpu_us * stretch(record.input_bytes, bytes);
  // One outlier among many is what spoils a plan, so the spread is slow to fall.
  const double miss =
      std::abs(cpu_us - expected) / std::max({cpu_us, expected, least_cpu_us, 1000.0});
  if (record.runs > 1) record.spread = std::max(miss, record.spread * (1 - kWeightOfNews / 4));
  mix(record.cpu_us, cpu_us);
  mix(record.wall_us, static_cast<double>(usage.wall_us));
  mix(record.input_bytes, bytes);
  mix(record.peak_kb, peak_kb);
  record.peak_kb = std::max(record.peak_kb, peak_kb);
  record.last_met = ++lessons_;
}

void CostTable::make_room(const std::string& program) {
  const auto age = [](const Records::value_type& entry) { return entry.second.last_met; };
  while (true) {
    const auto first = learnt_.lower_bound({program});
    const auto last = learnt_.lower_bound({program + '\0'});
    if (static_cast<size_t>(std::distance(first, last)) > kMostForOneProgram) {
      learnt_.erase(std::ranges::min_element(first, last, {}, age));
    } else if (learnt_.size() > kMostRecords) {
      learnt_.erase(std::ranges::min_element(learnt_, {}, age));
    } else {
      return;
    }
  }
}

const CostTable::Records::value_type* CostTable::nearest(const Records& records, const Key& key) {
  const Records::value_type* best = nullptr;
  const auto consider = [&](const Records::value_type& entry) {
    const auto distance = [&](const Key& other) {
      return std::abs(other.magnitude - key.magnitude);
    };
    if (entry.first.flags == key.flags && entry.first.program == key.program &&
        (best == nullptr || distance(entry.first) < distance(best->first)))
      best = &entry;
  };
  const auto above = records.lower_bound(key);
  if (above != records.end()) consider(*above);
  if (above != records.begin()) consider(*std::prev(above));
  return best;
}

// A number is as often a counter or a seed, so it is believed only if it has explained why runs
// differ.
std::optional<Estimate> CostTable::by_amount(const Profile& profile, double spread_without) const {
  constexpr double kWorthExplaining = 0.2;
  constexpr double kLeftUnexplained = 0.6;
  constexpr double kFurthestStretch = 256;
  if (spread_without < kWorthExplaining) return std::nullopt;
  std::optional<Estimate> best;
  double least_spread = kLeftUnexplained * spread_without;
  for (const auto& [place, millionths] : profile.amounts) {
    const auto found = learnt_.find({profile.program, place});
    if (found == learnt_.end()) continue;
    const Record& record = found->second;
    if (record.runs < 2 || record.spread >= least_spread) continue;
    least_spread = record.spread;
    const double scale = std::clamp(stretch(record.input_bytes, static_cast<double>(millionths)),
                                    1 / kFurthestStretch, kFurthestStretch);
    best = {record.scaled(scale), false, record.spread < kSteadySpread && record.runs > 3};
  }
  return best;
}

// Memory grows with the input only in some programs, and then only up to a point.
wire::Usage CostTable::Record::scaled(double scale) const {
  return {whole(cpu_us * scale), whole(wall_us * scale),
          whole(peak_kb * std::clamp(scale, 1.0, 2.0))};
}

std::optional<Estimate> CostTable::estimate(const Profile& profile) const {
  for (const uint64_t flags : {profile.flags, uint64_t{0}}) {
    const Key key{profile.program, flags, magnitude_of(profile.input_bytes)};
    const auto* found = nearest(learnt_, key);
    if (found == nullptr && !given_.empty())
      found = nearest(given_, {std::string(base_name(key.program)), flags, key.magnitude});
    if (found == nullptr) continue;
    const Record& record = found->second;
    if (const auto told = flags == 0 ? by_amount(profile, record.spread) : std::nullopt)
      return told;
    // Input of unknown size is taken to be as it was before.
    const double scale =
        key.magnitude == 0 ? 1
                           : stretch(record.input_bytes, static_cast<double>(profile.input_bytes));
    const bool alike = (key.magnitude == 0) == (found->first.magnitude == 0) &&
                       scale < kLargestStretch && scale > 1 / kLargestStretch;
    const bool exact = alike && flags != 0;
    return Estimate{record.scaled(scale), exact,
                    alike && record.spread < kSteadySpread && (exact || record.runs > 3)};
  }
  return std::nullopt;
}

void CostTable::write(wire::Section& section, const Records& records) {
  for (const auto& [key, record] : records) {
    section.add(key.program, key.flags, key.magnitude, whole(record.cpu_us), whole(record.wall_us),
                whole(record.peak_kb), whole(record.input_bytes), whole(record.spread * 100),
                record.runs, record.last_met);
  }
}

void CostTable::write_learnt(wire::Message& message) const { write(message.add("KNOW"), learnt_); }
void CostTable::write_given(wire::Message& message) const { write(message.add("GIVN"), given_); }

CostTable CostTable::read(const wire::Message& message) {
  CostTable table;
  for (auto [keyword, records] : {std::pair("KNOW", &table.learnt_), {"GIVN", &table.given_}}) {
    for (const wire::Line& line : message.lines(keyword)) {
      const auto amount = [&](size_t i) { return static_cast<double>(line.number<uint64_t>(i)); };
      const Record record{amount(3),
                          amount(4),
                          amount(5),
                          amount(6),
                          amount(7) / 100,
                          line.number<uint64_t>(8),
                          line.number<uint64_t>(9)};
      (*records)[{line.word(0), line.number<uint64_t>(1), line.number<uint8_t>(2)}] = record;
      table.lessons_ = std::max(table.lessons_, record.last_met);
    }
  }
  return table;
}

}  // namespace lb::daemons
