#include "daemons/policy/costs.hpp"

namespace lb::daemons {
namespace {

constexpr size_t kMostRecords = 4096;
constexpr size_t kLongestKey = 512;
constexpr double kWeightOfNews = 0.3;
// Starting a program costs about as much as this much input does.
constexpr double kFixedBytes = 16384;

std::string program_key(const planner::Task& task) { return task.words[0].substr(0, kLongestKey); }

std::string flags_key(const planner::Task& task) {
  std::string key = task.words[0] + '\n';
  for (const std::string& word : std::span(task.words).subspan(1)) {
    if (word.starts_with('-')) (key += word) += '\n';
  }
  return key.substr(0, kLongestKey + 1);
}

}  // namespace

void CostTable::learn(const planner::Task& task, const wire::Usage& usage) {
  for (const std::string& key : {program_key(task), flags_key(task)}) {
    update({key, static_cast<double>(usage.cpu_us), static_cast<double>(usage.wall_us),
            static_cast<double>(usage.peak_kb), static_cast<double>(task.input_bytes)});
  }
}

void CostTable::update(Record sample) {
  if (const auto found = index_.find(sample.key); found != index_.end()) {
    for (const auto field :
         {&Record::cpu_us, &Record::wall_us, &Record::peak_kb, &Record::input_bytes}) {
      sample.*field = kWeightOfNews * sample.*field + (1 - kWeightOfNews) * *found->second.*field;
    }
    records_.erase(found->second);
  }
  records_.push_front(std::move(sample));
  index_[records_.front().key] = records_.begin();
  if (records_.size() > kMostRecords) {
    index_.erase(records_.back().key);
    records_.pop_back();
  }
}

std::optional<Estimate> CostTable::estimate(const planner::Task& task) const {
  auto found = index_.find(flags_key(task));
  const bool exact = found != index_.end();
  if (!exact) found = index_.find(program_key(task));
  if (found == index_.end()) return std::nullopt;
  const Record& record = *found->second;
  const double scale =
      (static_cast<double>(task.input_bytes) + kFixedBytes) / (record.input_bytes + kFixedBytes);
  const auto whole = [](double value) {
    return static_cast<uint64_t>(std::min(value + 0.5, 1e18));
  };
  return Estimate{
      {whole(record.cpu_us * scale), whole(record.wall_us * scale), whole(record.peak_kb)}, exact};
}

}  // namespace lb::daemons
