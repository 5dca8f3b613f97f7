#include "daemons/lblim/partners.hpp"

namespace lb::daemons {

constexpr Milliseconds kPatience{3000};

void Partners::send(const wire::Message& message, bool wants_reply) {
  const std::string& machine = message.to.machine;
  const auto [entry, is_new] = partners_.try_emplace(machine, daemon_.loop);
  Partner& partner = entry->second;
  partner.unused_for = 0;
  if (is_new) connect(machine, partner);
  if (!partner.session || !partner.session->is_open()) return;
  if (wants_reply && ++partner.replies_owed == 1)
    lose_after(is_new ? 2 * kPatience : kPatience, machine);
  partner.session->send(message);
}

void Partners::connect(const std::string& machine, Partner& partner) {
  Fd socket = wire::connect_to(daemon_.dir().socket("lbnet"));
  if (!socket) return lose_after({}, machine);
  partner.session = std::make_shared<Session>(
      daemon_.loop, std::move(socket), wire::kLargestQuery,
      Session::Handlers{[this, machine](Session& /*from*/, const wire::Message& reply) {
                          on_reply(machine, reply);
                        },
                        [](Session& session, const std::string& /*cause*/) { session.close(); },
                        [this, machine](Session& /*session*/) { lose_after({}, machine); }});
}

void Partners::on_reply(const std::string& machine, const wire::Message& reply) {
  Partner& partner = partners_.at(machine);
  if (reply.find("EROR") != nullptr || partner.replies_owed == 0) throw wire::Error("refused");
  --partner.replies_owed > 0 ? lose_after(kPatience, machine) : partner.patience.cancel();
  handlers_.on_reply(machine, reply);
}

void Partners::lose_after(Milliseconds delay, const std::string& machine) {
  partners_.at(machine).patience.after(delay, [this, machine] {
    partners_.erase(machine);
    handlers_.on_loss(machine);
  });
}

void Partners::close_unused() {
  constexpr int kMostUnused = 2;
  for (auto each = partners_.begin(); each != partners_.end();) {
    const bool is_unused =
        ++each->second.unused_for > kMostUnused && each->second.replies_owed == 0;
    each = is_unused ? partners_.erase(each) : std::next(each);
  }
}

}  // namespace lb::daemons
