#include "remote/keeper/receipt.hpp"

#include <string>

#include "base/io.hpp"

namespace lb::remote {
namespace {

constexpr int64_t kBlockBytes = 512;

std::string field(const char* name, auto value) { return name + ('=' + std::to_string(value)); }

int64_t in_us(std::chrono::system_clock::time_point date) {
  return date.time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace

void note_start(int entry, const StartTime& start) {
  write_all(entry, field("start_us", in_us(start.date)) + '\n');
}

void note_no_start(int entry) { note_start(entry, {.date = {}}); }

void note_end(int entry, const StartTime& start, std::string_view outcome, int status,
              const Consumption& used) {
  const auto end = start.date + (std::chrono::steady_clock::now() - start.instant);
  write_all(entry, "outcome=" + std::string(outcome) + field(" status", status) +
                       field(" end_us", in_us(end)) + field(" cpu_us", used.cpu_us) +
                       field(" memory_kb", used.peak_kb) +
                       field(" read_bytes", used.blocks_read * kBlockBytes) +
                       field(" written_bytes", used.blocks_written * kBlockBytes) + '\n');
}

void note_traffic(int entry, const Traffic& traffic) {
  write_all(entry, field("net_in_bytes", traffic.in) + field(" net_out_bytes", traffic.out) + '\n');
}

}  // namespace lb::remote
