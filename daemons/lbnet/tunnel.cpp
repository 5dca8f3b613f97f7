#include "daemons/lbnet/tunnel.hpp"

#include <poll.h>

#include <utility>

#include "base/descriptors.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

using std::chrono::seconds;
using wire::FrameKind;

constexpr size_t kBlock = size_t{1} << 17;
constexpr size_t kHighWater = size_t{1} << 18;
constexpr int kRoundsPerTurn = 16;
constexpr Milliseconds kPingPause{900};
constexpr seconds kHandshakeLimit{30};
constexpr seconds kLongestWait{60};  // for a daemon that is merely slow
constexpr seconds kIdleLimit{120};

}  // namespace

Tunnel::Tunnel(EventLoop& loop, const TlsContext& context, Fd socket, bool dialled,
               Handlers handlers)
    : loop_(loop),
      socket_(loop, std::move(socket), [this] { pump(); }),
      tls_(context, socket_.fd(), dialled),
      dialled_(dialled),
      handlers_(std::move(handlers)),
      resume_(loop) {
  dialled ? socket_.await_room() : socket_.await_input();
}

void Tunnel::begin(const Opening& opening, Fd local) {
  passage_.emplace(opening);
  if (local) passage_->local.emplace(loop_, std::move(local), [this] { pump(); });
  last_listened_ = Clock::now();
}

void Tunnel::open(const Opening& opening, Fd local, std::string_view first_bytes,
                  wire::Message reply) {
  begin(opening, std::move(local));
  passage_->unanswered = std::move(reply);
  wire::append_frame(outgoing_, {FrameKind::kOpen, static_cast<int>(opening.patience.count()),
                                 opening.silence.count(), opening.component + ' ' + opening.user});
  send_data(first_bytes);
  transmit();
  tls_.failure().empty() ? await_events() : break_off(tls_.failure());
}

void Tunnel::accept(const Opening& opening, Fd local, std::string_view first_bytes) {
  begin(opening, std::move(local));
  passage_->inward.append(first_bytes);
}

void Tunnel::decline(const Opening& opening, std::string_view last_bytes) {
  begin(opening, {});
  send_data(last_bytes);
  send_close();
}

void Tunnel::pump() {
  if (broken_ || !shake_hands()) return;
  try {
    // A busy tunnel gives way after a while, and comes back when the others have had their turn.
    int round = 0;
    for (bool more = true; more && !broken_ && ++round <= kRoundsPerTurn;) {
      more = receive();
      if (passage_) more = write_local() || more;
      if (passage_) more = read_local() || more;
      if (!broken_) more = transmit() || more;
    }
    if (round > kRoundsPerTurn) resume_.after(Milliseconds(0), [this] { pump(); });
  } catch (const wire::Error& error) {
    tls_.write(wire::encode(wire::error_message({wire::kNetwork, "here"}, {wire::kNetwork, peer_},
                                                wire::kBadMessage, error.what())));
    return break_off(error.what());
  }
  if (!tls_.failure().empty()) return break_off(tls_.failure());
  await_events();
}

bool Tunnel::shake_hands() {
  if (!peer_.empty()) return true;
  if (!tls_.handshake()) {
    tls_.failure().empty() ? await_events() : break_off(tls_.failure());
    return false;
  }
  peer_ = tls_.peer_name();
  last_heard_ = Clock::now();
  peer_.empty() ? break_off("its certificate names no machine") : handlers_.on_free(*this);
  return !broken_;
}

// Each of these four tells whether it might do more if it were called again at once.
bool Tunnel::receive() {
  size_t total = 0;
  while (!broken_ && !is_congested() && total < kHighWater) {
    const size_t got = tls_.read(incoming_.room(kBlock / 4));
    if (got == 0) return false;
    incoming_.grow(got);
    total += got;
    last_heard_ = Clock::now();
    while (const auto frame = wire::take_frame(incoming_)) on_frame(*frame);
  }
  return total > 0;
}

void Tunnel::on_frame(const wire::Frame& frame) {
  if (frame.kind == FrameKind::kPing) return;
  if (frame.kind == FrameKind::kOpen && !dialled_ && !passage_) {
    const size_t space = frame.payload.find(' ');
    const Opening opening{
        std::string(frame.payload.substr(0, space)), std::string(frame.payload.substr(space + 1)),
        seconds(std::clamp<int64_t>(frame.number, 3, 1'000'000)), seconds(frame.stream)};
    return handlers_.on_opening(*this, opening);
  }
  if (!passage_ || passage_->got_close ||
      (frame.kind != FrameKind::kData && frame.kind != FrameKind::kClose)) {
    throw wire::Error("a frame came out of turn");
  }
  if (frame.kind == FrameKind::kData) {
    passage_->unanswered.reset();
    if (passage_->local) passage_->inward.append(frame.payload);
    return;
  }
  // A keeper says ACPT before it starts anything, so an orderly end without a word is no start.
  explain_silence(wire::kUnreached, "its daemon did not answer");
  passage_->got_close = true;
  write_local();  // may free the tunnel for an OPEN that follows at once
}

bool Tunnel::write_local() {
  Passage& passage = *passage_;
  const bool was_congested = is_congested();
  if (!passage.inward.empty()) {
    const ssize_t sent = wire::send_some(passage.local->fd(), passage.inward.bytes());
    passage.inward.drop(sent < 0 ? passage.inward.size() : sent);
  }
  if (passage.got_close && passage.inward.empty() && passage.local &&
      !std::exchange(passage.passed_close, true)) {
    ::shutdown(passage.local->fd(), SHUT_WR);
  }
  finish_if_closed();
  return was_congested && !is_congested();
}

bool Tunnel::read_local() {
  if (passage_->sent_close || outgoing_.size() >= kHighWater) return false;
  char block[kBlock];
  const ssize_t got = ::read(passage_->local->fd(), block, sizeof block);
  if (got > 0) {
    passage_->spoke = true;
    send_data({block, static_cast<size_t>(got)});
  } else if (got == 0 || !wire::would_block()) {
    send_close();
    finish_if_closed();
  }
  return got == sizeof block;
}

bool Tunnel::transmit() {
  const bool was_full = outgoing_.size() >= kHighWater;
  while (!outgoing_.empty()) {
    const size_t sent = tls_.write(outgoing_.bytes());
    if (sent == 0) break;
    outgoing_.drop(sent);
    last_sent_ = Clock::now();
  }
  return was_full && outgoing_.size() < kHighWater;
}

void Tunnel::finish_if_closed() {
  // The end that dialled may send OPEN as soon as it has both closes, so the other cannot linger.
  if (!passage_->sent_close || !passage_->got_close || (dialled_ && !passage_->inward.empty()))
    return;
  passage_.reset();
  handlers_.on_free(*this);
}

void Tunnel::await_events() {
  if (broken_) return;
  if (!is_congested()) socket_.await_input();
  if (!outgoing_.empty() || tls_.wants_room()) socket_.await_room();
  if (!passage_ || !passage_->local) return;
  if (!passage_->sent_close && outgoing_.size() < kHighWater) passage_->local->await_input();
  if (!passage_->inward.empty()) passage_->local->await_room();
}

void Tunnel::send_data(std::string_view bytes) {
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), kBlock))) {
    wire::append_frame(outgoing_, {FrameKind::kData, 0, 0, bytes.substr(0, kBlock)});
  }
}

void Tunnel::send_close() {
  wire::append_frame(outgoing_, {FrameKind::kClose});
  passage_->sent_close = true;
}

void Tunnel::explain_silence(std::string_view kind, const std::string& text) {
  if (const auto reply = std::exchange(passage_->unanswered, std::nullopt)) {
    passage_->inward.append(wire::encode(wire::error_message(reply->from, reply->to, kind, text)));
  }
}

bool Tunnel::is_congested() const { return passage_ && passage_->inward.size() >= kHighWater; }

bool Tunnel::check_against(const Roster& roster) {
  const bool admitted = is_in(roster);
  if (!admitted) break_off(peer_ + " is not in the pool, or its certificate is revoked");
  return admitted;
}

bool Tunnel::is_sound() {
  if (events_now(socket_.fd(), POLLRDHUP) != 0) break_off("the connection was closed");
  return !broken_;
}

bool Tunnel::daemon_is_hung() const {
  const Opening& opening = passage_->opening;
  const auto waited = Clock::now() - passage_->began;
  if (passage_->spoke || !passage_->local || opening.patience <= seconds(0) ||
      waited < opening.patience)
    return false;
  const int local = passage_->local->fd();
  const bool stuck =
      waited > kLongestWait || (wire::is_unread(local) && !wire::peer_is_busy(local));
  return stuck && unread_bytes(local) == 0;
}

void Tunnel::tick() {
  const Clock::time_point now = Clock::now();
  if (!passage_) {
    if (now - last_heard_ > (peer_.empty() ? kHandshakeLimit : kIdleLimit))
      break_off("it was idle");
    return;
  }
  Passage& passage = *passage_;
  // After this the daemon's ACPT cannot be sent, and so the task can never start.
  if (!dialled_ && daemon_is_hung()) ::shutdown(passage.local->fd(), SHUT_RDWR);
  if (outgoing_.empty() && now - last_sent_ >= kPingPause)
    wire::append_frame(outgoing_, {FrameKind::kPing});
  // Time in which this end was not reading, because its task is stopped, is not the peer's silence.
  if (is_congested()) last_listened_ = now;
  const seconds limit = passage.opening.silence;
  pump();
  if (passage_ && now - std::max(last_heard_, last_listened_) > limit) {
    break_off("silent for " + std::to_string(limit.count()) + " seconds");
  }
}

void Tunnel::break_off(const std::string& cause) {
  if (std::exchange(broken_, true)) return;
  if (passage_ && passage_->local) {
    explain_silence(wire::kOutcomeUnknown, cause);
    wire::send_some(passage_->local->fd(), passage_->inward.bytes());
  }
  handlers_.on_broken(*this, cause);
  passage_.reset();
  socket_.release();
}

}  // namespace lb::daemons
