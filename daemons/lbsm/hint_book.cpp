#include "daemons/lbsm/hint_book.hpp"

#include <utility>

namespace lb::daemons {

// While hints keep work away, a machine that has become willing should not wait a whole period.
// The stamp makes the question cheap.
constexpr std::chrono::seconds kEagerPeriod{2};
constexpr size_t kMostUsers = 256;
constexpr size_t kMostFollowed = 16;

void HintBook::start_over(std::chrono::seconds update_period) {
  update_period_ = update_period;
  pages_.clear();
}

void HintBook::follow(const std::vector<std::string>& candidates) {
  const Clock::time_point now = Clock::now();
  const bool follows_all = candidates.size() <= kMostFollowed;
  std::erase_if(pages_, [&](const auto& each) {
    const auto& [machine, page] = each;
    return !std::ranges::binary_search(candidates, machine) ||
           (!follows_all && now - std::max(page.used, page.last_objection) > update_period_);
  });
  for (const std::string& machine : follows_all ? candidates : std::vector<std::string>())
    pages_.try_emplace(machine);
  for (auto& [machine, page] : pages_) {
    const bool is_new = page.asked == Clock::time_point();
    const bool objected =
        page.last_objection != Clock::time_point() && now - page.last_objection < update_period_;
    const auto period = objected || !page.answered ? kEagerPeriod : update_period_;
    if (is_new || (!page.question && now - page.asked >= period)) ask(machine, page);
  }
}

void HintBook::on_use(const std::string& machine) { pages_[machine].used = Clock::now(); }

void HintBook::on_hard_refusal(const std::string& machine, const std::string& user) {
  const auto found = pages_.find(machine);
  if (found == pages_.end()) return;
  Page& page = found->second;
  page.last_objection = Clock::now();
  if (!page.awaiting_hints.insert(user).second) return;
  if (page.refused_users.size() >= kMostUsers) page.refused_users.clear();
  page.refused_users.insert(user);
  // The answer to a question that is under way may be older than the refusal.
  ask(machine, page);
}

std::string HintBook::objection(const std::string& machine, const Load& load,
                                const std::string& user, const std::vector<std::string>& words) {
  const auto found = pages_.find(machine);
  if (found == pages_.end()) return "";
  Page& page = found->second;
  std::string reason;
  if (page.awaiting_hints.contains(user)) {
    reason = "its rules have changed";
  } else if (const auto barred = page.barred_users.find(user); barred != page.barred_users.end()) {
    reason = barred->second;
  } else if (page.hints) {
    reason = foresee_refusal(*page.hints, user, words, load, std::time(nullptr));
  }
  if (!reason.empty()) page.last_objection = Clock::now();
  return reason;
}

bool HintBook::is_closed(const std::string& machine) {
  Page& page = pages_[machine];
  page.used = Clock::now();
  if (!page.question && Clock::now() - page.asked >= kEagerPeriod) ask(machine, page);
  return page.hints && !page.hints->closed.empty();
}

void HintBook::ask(const std::string& machine, Page& page) {
  wire::Message query({wire::kSendManager, daemon_.machine()}, {wire::kReceiveManager, machine});
  wire::Section& section = query.add("HINT", page.stamp);
  for (const std::string& user : page.refused_users) section.add(user);
  page.asked = Clock::now();
  page.question.emplace(
      daemon_.loop, daemon_.dir().socket("lbnet"), query,
      [this, machine, &page](const auto& reply) { on_reply(machine, page, reply); });
}

void HintBook::on_reply(const std::string& machine, Page& page,
                        const std::optional<wire::Message>& reply) {
  page.question.reset();
  page.awaiting_hints.clear();
  const wire::Section* error = reply ? reply->find("EROR") : nullptr;
  page.answered = false;
  if (!reply || (error != nullptr && error->head.word(0) != wire::kForbidden)) return;
  if (error != nullptr) {
    page.hints = Hints{wire::error_text(*error)};
    page.stamp.clear();
    page.answered = true;
    return;
  }
  std::map<std::string, std::string> barred;
  for (const wire::Line& line : reply->lines("HINT")) barred[line.word(0)] = line.word(1);
  const std::string stamp = reply->require("HINT").head.word(0);
  const bool changed = stamp != page.stamp || barred != page.barred_users;
  if (stamp != page.stamp) page.hints = read_hints(*reply);
  page.stamp = stamp;
  page.barred_users = std::move(barred);
  page.answered = true;
  if (changed) on_change_(machine);
}

}  // namespace lb::daemons
