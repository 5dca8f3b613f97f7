#include "remote/client/pool_view.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "remote/wire/channel.hpp"

namespace lb::remote {

void PoolView::update(std::string_view lb_dir, bool is_background, const Siblings* jobs) {
  // Shorter than `lbc up` takes, so a script that starts a pool finds it at its next command.
  constexpr wire::Milliseconds kLifetime{20};
  // A background job may first get a CPU long after its shell has looked.
  constexpr wire::Milliseconds kLifetimeInBackground{500};
  const auto now = wire::Clock::now();
  if (lb_dir_ != lb_dir) {
    lb_dir_ = lb_dir;
    folder_ = pool_folder(lb_dir);
  } else if (now - read_at_ < (is_background && machine_ ? kLifetimeInBackground : kLifetime)) {
    return;
  }
  read_at_ = now;
  machine_ = MachineDir::serving(folder_);
  const auto text = machine_ ? read_file(machine_->eligible_list()) : std::nullopt;
  // The board is gone while the LBSM restarts, and new jobs must not overtake those that wait.
  if (text || !machine_ || jobs == nullptr || !jobs->have_queue())
    board_ = NoticeBoard::parse(text.value_or(""));
}

std::vector<std::string> PoolView::machine_names() const {
  constexpr wire::Milliseconds kPatience{500};
  std::vector<std::string> names;
  if (!machine_) return names;
  wire::Channel channel(wire::connect_to(machine_->socket("lblim")));
  if (!channel.is_open()) return names;
  wire::Message query({wire::kUser, machine_->machine()},
                      {wire::kLoadManager, machine_->machine()});
  query.add("ALLx");
  channel.send(query, kPatience);
  if (const auto reply = channel.receive(kPatience)) {
    for (const wire::Line& line : reply->lines("ALLx")) names.push_back(line.word(0));
  }
  return names;
}

}  // namespace lb::remote
