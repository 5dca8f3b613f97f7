#include "daemons/lbsm/publisher.hpp"

#include <cstring>
#include <utility>

#include "base/paths.hpp"

namespace lb::daemons {

constexpr Milliseconds kShortestPause{60};
constexpr Milliseconds kLifeOfNotice{2000};
constexpr size_t kMostNotices = 64;
constexpr size_t kShortestQueue = 4;

Publisher::~Publisher() { ::unlink(daemon_.dir().eligible_list().c_str()); }

void Publisher::set_eligible(const std::vector<Name>& names) {
  board_.eligible.clear();
  for (const Name& name : names) board_.add_eligible(name.text);
  write();
}

void Publisher::set_queue(size_t waiting, Milliseconds sending) {
  const auto sending_ms = static_cast<uint64_t>(sending.count());
  const auto [less, more] = std::minmax(sending_ms, board_.sending_ms);
  const bool has_queue = waiting > (board_.has_queue ? 0 : kShortestQueue);
  if (4 * (more - less) <= more && has_queue == board_.has_queue) return;
  board_.sending_ms = sending_ms;
  board_.has_queue = has_queue;
  write_soon();
}

void Publisher::note_brief(uint32_t hash, uint64_t input_bytes) {
  constexpr uint64_t kTrifle = 8192;
  if (board_.brief.size() >= kMostNotices && !board_.brief.contains(hash)) return;
  lapses_.try_emplace(hash, Clock::now() + kLifeOfNotice);
  remote::NoticeBoard::Brief& notice = board_.brief[hash];
  if (input_bytes == 0 ? std::exchange(notice.unsized, true) : input_bytes <= notice.most_bytes)
    return;
  if (input_bytes > 0) notice.most_bytes = input_bytes + input_bytes / 2 + kTrifle;
  write_soon();
}

void Publisher::write_soon() {
  if (Clock::now() - written_ >= kShortestPause) return write();
  if (!std::exchange(due_, true)) timer_.after(kShortestPause, [this] { write(); });
}

void Publisher::write() {
  written_ = Clock::now();
  due_ = false;
  std::erase_if(lapses_, [&](const auto& notice) {
    return notice.second <= written_ && board_.brief.erase(notice.first) > 0;
  });
  timer_.cancel();
  const auto first =
      std::ranges::min_element(lapses_, {}, [](const auto& notice) { return notice.second; });
  if (first != lapses_.end())
    timer_.after(std::chrono::ceil<Milliseconds>(first->second - written_), [this] { write(); });
  const std::string path = daemon_.dir().eligible_list();
  const bool written = replace_file(path, board_.text(), {daemon_.dir().is_site() ? 0644U : 0600U});
  if (!written && !failed_) log_warning(path + ": " + std::strerror(errno));
  failed_ = !written;
}

}  // namespace lb::daemons
