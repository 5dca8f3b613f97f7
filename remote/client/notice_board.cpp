#include "remote/client/notice_board.hpp"

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {

// The names follow the header, and the numbers follow a slash, which no name holds.
constexpr std::string_view kHeader = "lbsh eligible 1";

NoticeBoard NoticeBoard::parse(std::string_view text) {
  const size_t slash = text.find('/');
  if (!text.starts_with(kHeader) || slash == std::string_view::npos) return {};
  NoticeBoard board{std::string(text.substr(kHeader.size(), slash - kHeader.size()))};
  const auto words = split_words(text.substr(slash + 1), " \n");
  const auto number = [&](size_t i) { return to_number<uint64_t>(words[i]).value_or(0); };
  if (words.size() < 2) return board;
  board.sending_ms = number(0);
  board.has_queue = number(1) != 0;
  for (size_t i = 2; i + 2 < words.size(); i += 3)
    board.brief[static_cast<uint32_t>(number(i))] = {number(i + 1), number(i + 2) != 0};
  return board;
}

std::string NoticeBoard::text() const {
  std::string text = std::string(kHeader) + eligible + '/' + std::to_string(sending_ms) +
                     (has_queue ? " 1\n" : " 0\n");
  for (const auto& [hash, each] : brief) {
    text += std::to_string(hash) + ' ' + std::to_string(each.most_bytes) +
            (each.unsized ? " 1\n" : " 0\n");
  }
  return text;
}

void NoticeBoard::add_eligible(std::string_view name) {
  if (eligible.empty()) eligible = '\n';
  (eligible += base_name(name)) += '\n';
}

bool NoticeBoard::may_be_eligible(std::string_view program) const {
  return !eligible.empty() &&
         eligible.find('\n' + std::string(base_name(program)) + '\n') != std::string::npos;
}

}  // namespace lb::remote
