#include "daemons/lbc/agent/host_joining.hpp"

#include <filesystem>
#include <map>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/enquiry.hpp"
#include "daemons/lbc/agent/host_agent.hpp"
#include "daemons/lbc/pool/addresses.hpp"
#include "remote/files/notes.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using std::chrono::seconds;
using Names = std::vector<std::string>;

// Takes off the list those that lbsm can use, until it is empty or the time is up.
void await_peers(const MachineDir& dir, Names& peers, wire::Milliseconds limit) {
  await(limit, [&] {
    const auto reply =
        enquire(dir.socket("lbsm"), status_query(dir, wire::kSendManager, dir.machine()));
    const wire::Section* status = reply ? reply->find("STAT") : nullptr;
    const Names usable = status != nullptr ? status->head.words_from(0) : Names();
    std::erase_if(peers, [&](const std::string& peer) { return contains(usable, peer); });
    return peers.empty();
  });
}

// What lbnet says of those that it cannot reach.
std::map<std::string, std::string> out_of_reach(const MachineDir& dir, const Names& peers) {
  std::map<std::string, wire::Channel> enquiries;
  for (const std::string& peer : peers)
    enquiries[peer] =
        send_enquiry(dir.socket("lbnet"), status_query(dir, wire::kLoadManager, peer));
  std::map<std::string, std::string> reasons;
  for (auto& [peer, channel] : enquiries) {
    const auto reply = channel.receive(kEnquiryPatience);
    if (const wire::Section* error = reply ? reply->find("EROR") : nullptr)
      reasons[peer] = wire::error_text(*error);
  }
  return reasons;
}

}  // namespace

void listen_step(const MachineDir& dir, const wire::Message& orders, wire::Message& reply) {
  if (orders.find("RECV") != nullptr) {
    install_file(dir.file(kReceiverMarker), "");
  } else {
    ::unlink(dir.file(kReceiverMarker).c_str());
  }
  start_components(dir, {"lbnet"});
  if (status_of(drain_marker(dir)))
    reply.section("NOTE").add("it is drained, and takes no tasks until 'lbc resume'");
  reply.add("PORT", read_file(dir.file(kPortFile)).value_or(""), remote::host_name());
  reply.add("ADDR", own_addresses());
  reply.add("SEES", orders.find("PROB") == nullptr || status_of(orders.value("PROB")));
}

void up_step(const MachineDir& dir, const wire::Message& orders, wire::Message& reply) {
  reload_where_sound(dir, all_components(), reply);
  start_components(dir, load_lbrc(dir).components);
  // When one host plays several machines, its shells start from the first.
  const wire::Line& home = orders.require("HOME").head;
  if (home.word(0) == dir.machine() || home.word(1) != remote::host_name()) link_host(dir);
}

void meet_step(const MachineDir& dir, const wire::Message& orders, wire::Message& reply) {
  if (!load_lbrc(dir).runs("lbsm")) return;
  const SendConfig config = machine_send_config(dir).config;
  Names peers = orders.require("PEER").head.words_from(0);
  std::erase_if(peers,
                [&](const auto& peer) { return peer == dir.machine() || !config.allows(peer); });
  await_peers(dir, peers, seconds(2) + wire::Milliseconds(100) * peers.size());
  wire::Section& missing = reply.add("MISS");
  for (const auto& [peer, reason] : out_of_reach(dir, peers)) {
    missing.add(peer, reason);
    std::erase(peers, peer);
  }
  await_peers(dir, peers, seconds(20));
  for (const std::string& peer : peers) missing.add(peer, "it does not report its load");
}

void down_step(const MachineDir& dir) {
  const std::string link = remote::host_link(dir.pool());
  if (read_link(link) == dir.machine()) ::unlink(link.c_str());
  retire_components(dir, all_components());
  see_off(running_keepers(dir));
  std::filesystem::remove_all(remote::Notes::folder_of(dir));
}

}  // namespace lb::daemons
