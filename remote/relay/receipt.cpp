#include "remote/relay/receipt.hpp"

#include <chrono>
#include <string>

#include "base/io.hpp"

namespace lb::remote {
namespace {

constexpr int64_t kBlockBytes = 512;

std::string field(const char* name, auto value) { return name + ('=' + std::to_string(value)); }

int64_t now_us() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

}  // namespace

void note_start(int entry) { write_all(entry, field("start_us", now_us()) + '\n'); }

void note_end(int entry, std::string_view outcome, int status, const Consumption& used) {
  write_all(entry, "outcome=" + std::string(outcome) + field(" status", status) +
                       field(" end_us", now_us()) + field(" cpu_us", used.cpu_us) +
                       field(" memory_kb", used.peak_kb) +
                       field(" read_bytes", used.blocks_read * kBlockBytes) +
                       field(" written_bytes", used.blocks_written * kBlockBytes) + '\n');
}

void note_traffic(int entry, const Traffic& traffic) {
  write_all(entry, field("net_in_bytes", traffic.in) + field(" net_out_bytes", traffic.out) + '\n');
}

}  // namespace lb::remote
