#include "daemons/lbnet/address_race.hpp"

namespace lb::daemons {

AddressRace::AddressRace(EventLoop& loop, std::vector<std::string> addresses, uint16_t port,
                         Done done)
    : loop_(loop),
      addresses_(std::move(addresses)),
      port_(port),
      done_(std::move(done)),
      lead_(loop) {
  start_next();
}

void AddressRace::start_next() {
  constexpr Milliseconds kLead{200};
  const size_t index = dials_.size();
  if (index == addresses_.size()) return;
  dials_.emplace_back(loop_, addresses_[index], port_,
                      [this, index](Fd socket, const std::string& failure) {
                        on_outcome(index, std::move(socket), failure);
                      });
  if (dials_.size() < addresses_.size()) lead_.after(kLead, [this] { start_next(); });
}

void AddressRace::on_outcome(size_t index, Fd socket, const std::string& failure) {
  if (index == 0) failure_ = failure;
  if (!socket && ++failures_ < addresses_.size()) return start_next();
  const std::string text = socket ? addresses_[index] : failure_;
  Done(std::move(done_))(std::move(socket), text);
}

}  // namespace lb::daemons
