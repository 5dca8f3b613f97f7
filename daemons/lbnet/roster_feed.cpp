#include "daemons/lbnet/roster_feed.hpp"

#include <system_error>

#include "daemons/config/guarded_files.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {

void RosterFeed::tick(const Roster& roster) {
  constexpr Milliseconds kPause{2500};
  if (roster.authority.empty() || roster.authority == daemon_.machine() || question_ ||
      Clock::now() < next_question_) {
    return;
  }
  next_question_ = Clock::now() + kPause;
  const wire::Message query({wire::kNetwork, daemon_.machine()},
                            {wire::kNetwork, roster.authority});
  question_.emplace(daemon_.loop, daemon_.dir().socket("lbnet"), query,
                    [this, roster](const std::optional<wire::Message>& reply) {
                      question_.reset();
                      if (reply) on_reply(*reply, roster);
                    });
}

void RosterFeed::on_reply(const wire::Message& reply, const Roster& known) const {
  const Roster fetched = parse_roster(wire::encode(reply));
  if (fetched.edition <= known.edition || fetched.authority != known.authority) return;
  try {
    install_file(fetched_roster_file(daemon_.dir()), roster_text(fetched), 0644);
    log_info("fetched edition " + std::to_string(fetched.edition) + " of the roster");
  } catch (const std::system_error& error) {
    log_warning(error.what());
  }
}

std::string roster_reply(const remote::MachineDir& dir) {
  return roster_text(roster_or_empty(dir.pool()));
}

}  // namespace lb::daemons
