#include "daemons/common/server.hpp"

#include <system_error>

#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

constexpr std::chrono::seconds kLongestStall{60};

Fd listen_or_throw(const std::string& path) {
  Fd listener = wire::listen_at(path);
  if (!listener) throw std::system_error(errno, std::generic_category(), path);
  return listener;
}

}  // namespace

Server::Server(const Daemon& daemon, std::string_view component, size_t limit, Handler handler)
    : loop_(daemon.loop),
      address_(component, daemon.machine()),
      owner_(user_name(::geteuid())),
      limit_(limit),
      handler_(std::move(handler)),
      acceptor_(loop_, listen_or_throw(daemon.dir().socket(daemon.info.name)),
                [this](Fd socket) { accept(std::move(socket)); }),
      sweep_(loop_) {
  sweep_.every(kLongestStall / 4, [this] { drop_stalled(); });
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
          [this](Session& ended) { clients_.erase(&ended); }});
  clients_[session.get()] = {
      session, {address_.machine, owner_, peer.pid}, {wire::kUser, address_.machine}};
  if (peer.uid != ::geteuid())
    refuse(*session, wire::kForbidden, "this pool serves only its owner, " + owner_);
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
    if (client.messages > 1 || is_gateway) throw wire::Error("PEER is for lbnet to say");
    client.sender = {peer->head.word(0), peer->head.word(1)};
    return;
  }
  handler_(session, Sender(client.sender), message);
}

void Server::refuse(Session& session, std::string_view kind, std::string_view text) {
  const auto found = clients_.find(&session);
  if (found == clients_.end()) return;
  found->second.refused = true;
  session.send_last(wire::error_message(address_, found->second.address, kind, text));
}

void Server::drop_stalled() {
  std::vector<std::shared_ptr<Session>> stalled;
  for (const auto& [key, client] : clients_) {
    const bool owes_us = client.messages == 0 || client.refused || client.session->is_mid_message();
    if (owes_us && Clock::now() - client.last_message > kLongestStall)
      stalled.push_back(client.session);
  }
  for (const auto& session : stalled) session->close();
}

}  // namespace lb::daemons
