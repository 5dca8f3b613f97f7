#include "daemons/common/server.hpp"

#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

constexpr std::chrono::seconds kLongestStall{60};

Fd listen_or_throw(const Daemon& daemon) {
  const std::string path = daemon.dir().socket(daemon.info.name);
  // The socket has its mode from the start, or a user who came early would be turned away.
  const mode_t mask = ::umask(daemon.dir().is_site() ? 0111 : 077);
  Fd listener = wire::listen_at(path);
  ::umask(mask);
  if (!listener) throw_errno(path);
  return listener;
}

}  // namespace

Server::Server(const Daemon& daemon, std::string_view component, size_t limit, Handler handler)
    : loop_(daemon.loop),
      address_(component, daemon.machine()),
      owner_(user_name(::geteuid())),
      at_site_(daemon.dir().is_site()),
      gateway_(at_site_ ? daemon_account(kNetworkAccount).user : ::geteuid()),
      limit_(limit),
      handler_(std::move(handler)),
      acceptor_(loop_, listen_or_throw(daemon), [this](Fd socket) { accept(std::move(socket)); }),
      sweep_(loop_) {
  // Only a site has users to keep from each other's memory; elsewhere this should not cost a
  // wake-up.
  sweep_.every(Milliseconds(at_site_ ? 1000 : 15000), [this] { drop_stalled(); });
}

void Server::accept(Fd socket) {
  const ucred peer = wire::peer_of(socket.get());
  const auto session = std::make_shared<Session>(
      loop_, std::move(socket), limit_,
      Session::Handlers{
          [this](Session& from, const wire::Message& message) { on_message(from, message); },
          [this](Session& from, const std::string& cause) {
            refuse(from, wire::kBadMessage, cause);
          },
          [this](Session& ended) { forget(ended); }});
  const bool is_owner = peer.uid == ::geteuid();
  Client& client = clients_[session.get()] = {
      session,
      {address_.machine, is_owner ? owner_ : user_name(peer.uid), peer.pid, peer.uid},
      {wire::kUser, address_.machine}};
  if (!at_site_ && !is_owner)
    return refuse(*session, wire::kForbidden, "this pool serves only its owner, " + owner_);
  // What lbnet lets in is counted once it is known whose it is.
  if (at_site_ && peer.uid != gateway_ && peer.uid != 0 && !is_owner) count(client);
}

void Server::count(Client& client) {
  client.counted_as = client.sender.user + '@' + client.sender.machine;
  if (++connections_[client.counted_as] <= most_connections_) return;
  const auto session = client.session;
  refuse(*session, wire::kUnreached, too_many_connections(client.sender.user, most_connections_));
  session->close();
}

void Server::forget(Session& session) {
  if (on_hangup_) on_hangup_(session);
  const auto client = clients_.extract(&session);
  if (!client || client.mapped().counted_as.empty()) return;
  if (--connections_[client.mapped().counted_as] == 0)
    connections_.erase(client.mapped().counted_as);
}

void Server::on_message(Session& session, const wire::Message& message) {
  Client& client = clients_.at(&session);
  client.address = message.from;
  client.last_message = Clock::now();
  const bool is_gateway = address_.component == wire::kNetwork;
  if (!is_gateway && (message.to.component != address_.component ||
                      lower_case(message.to.machine) != address_.machine)) {
    throw wire::Error("this is " + address_.component + " on " + address_.machine + ", not " +
                      message.to.component + " on " + in_quotes(message.to.machine));
  }
  // lbnet puts PEER before whatever it lets in, so a PEER from afar can never come first.
  if (const wire::Section* peer = message.find("PEER"); ++client.messages, peer != nullptr) {
    if (client.messages > 1 || is_gateway || client.sender.uid != gateway_)
      throw wire::Error("PEER is for lbnet to say");
    client.sender = {peer->head.word(0), peer->head.word(1)};
    if (at_site_) count(client);
    return;
  }
  // These last for as long as a watcher or a task does.
  const bool is_watched =
      address_.component == wire::kLoadManager || address_.component == wire::kTaskManager;
  client.standing |= (is_watched && message.find("WTCH") != nullptr) ||
                     (address_.component == wire::kSendManager &&
                      (message.find("RUNS") != nullptr || message.find("QUEU") != nullptr));
  handler_(session, Sender(client.sender), message);
}

void Server::refuse(Session& session, std::string_view kind, std::string_view text) {
  const auto found = clients_.find(&session);
  if (found == clients_.end()) return;
  found->second.standing = false;
  session.send_last(wire::error_message(address_, found->second.address, kind, text));
}

void Server::drop_stalled() {
  constexpr size_t kMostUnreadPerUser = 4 * wire::kLargestRequest;
  std::map<std::string, size_t> unread;
  std::vector<std::shared_ptr<Session>> stalled;
  for (const auto& [key, client] : clients_) {
    const size_t bytes = client.session->unread_size();
    const bool owes_us = !client.standing || bytes > 0;
    const bool hoards = bytes > 0 && !client.counted_as.empty() &&
                        (unread[client.counted_as] += bytes) > kMostUnreadPerUser;
    if (hoards || (owes_us && Clock::now() - client.last_message > kLongestStall))
      stalled.push_back(client.session);
  }
  for (const auto& session : stalled) session->close();
}

std::string too_many_connections(const std::string& user, size_t most) {
  return in_quotes(user) + " has " + std::to_string(most) + " connections open already";
}

}  // namespace lb::daemons
