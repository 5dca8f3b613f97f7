#include "daemons/lblim/neighbour.hpp"

namespace lb::daemons {

Neighbour::Neighbour(const Daemon& daemon, std::string name,
                     std::function<void(std::optional<Load>)> on_load)
    : daemon_(daemon), name_(std::move(name)), on_load_(std::move(on_load)), silence_(daemon.loop) {
  connect();
}

void Neighbour::connect() {
  silence_.cancel();
  key_.clear();
  const auto note_key = [this](const wire::Message& report) {
    const wire::Section* key = report.find("KEYx");
    newest_ = key != nullptr ? key->head.number<uint64_t>(1) : 0;
    key_ = report.value("KEYx");
  };
  feed_.emplace(
      daemon_.loop, daemon_.dir().socket("lbnet"),
      wire::Address(wire::kLoadManager, daemon_.machine()), name_, "LOCL",
      [this](const Loads& loads) { pass_on(loads); }, note_key);
}

void Neighbour::on_datagram(const Datagram& datagram) {
  const auto number = datagram.message.require("SEQN").head.number<uint64_t>(0);
  if (key_.empty()) return;
  if (!is_signed(datagram.text, datagram.signature, key_)) {
    // Its lblim may have restarted, with a new key.
    if (!feed_) connect();
    return;
  }
  if (number <= newest_) return;
  const Loads loads = read_loads(datagram.message);
  silence_.after(patience_after(datagram.message), [this] { connect(); });
  newest_ = number;
  feed_.reset();
  pass_on(loads);
}

// A machine speaks only for itself.
void Neighbour::pass_on(const Loads& loads) const {
  const auto found = loads.find(name_);
  on_load_(found != loads.end() ? std::optional(found->second) : std::nullopt);
}

}  // namespace lb::daemons
