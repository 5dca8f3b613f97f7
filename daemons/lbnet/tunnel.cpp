#include "daemons/lbnet/tunnel.hpp"

#include <poll.h>

#include <utility>

#include "base/descriptors.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

using std::chrono::seconds;
using wire::FrameKind;

constexpr size_t kRecord = size_t{1} << 14;  // the most that TLS puts in one
constexpr size_t kBlock = size_t{1} << 18;
constexpr size_t kHighWater = kBlock;
constexpr int kRoundsPerTurn = 16;
constexpr Milliseconds kPingPause{900};
constexpr seconds kHandshakeLimit{30};
constexpr seconds kLongestWait{60};  // for a daemon that is merely slow
// The end that may use a free tunnel gives it up first.
constexpr seconds kIdleLimit{120};
constexpr seconds kDiallersIdleLimit{100};
constexpr Milliseconds kFreshFor{2500};
constexpr seconds kKeptFreshAfterRequest{30};
constexpr wire::Frame kPingBack{FrameKind::kPing, 0, 1};

}  // namespace

Tunnel::Tunnel(EventLoop& loop, const TlsContext& context, Fd socket, bool dialled,
               Handlers handlers)
    : loop_(loop),
      socket_(loop, std::move(socket),
              [this] {
                may_have_input_ = true;
                pump();
              }),
      tls_(context, socket_.fd(), dialled),
      dialled_(dialled),
      handlers_(std::move(handlers)),
      resume_(loop) {
  // Not await_room(), after which Asio would wake us needlessly for as long as the socket lives.
  dialled ? resume_.after(Milliseconds(0), [this] { pump(); }) : socket_.await_input();
}

void Tunnel::begin(const Opening& opening, Fd local) {
  passage_.emplace(opening);
  if (local) {
    passage_->local.emplace(loop_, std::move(local), [this] {
      passage_->may_have_input = true;
      pump();
    });
  }
  last_listened_ = Clock::now();
}

void Tunnel::open(const Opening& opening, Fd local, std::string_view first_bytes,
                  wire::Message reply) {
  begin(opening, std::move(local));
  passage_->unanswered = std::move(reply);
  send({FrameKind::kOpen, static_cast<int>(opening.patience.count()), opening.silence.count(),
        opening.component + ' ' + opening.user});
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
      read_local();
      if (!broken_) more = transmit() || more;
    }
    if (round > kRoundsPerTurn) resume_.after(Milliseconds(0), [this] { pump(); });
  } catch (const wire::Error& error) {
    tls_.write(wire::encode(wire::error_message({wire::kNetwork, "here"}, {wire::kNetwork, peer_},
                                                wire::kBadMessage, error.what())));
    tls_.flush();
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

// receive(), write_local() and transmit() each tell whether another round might do more at once.
bool Tunnel::receive() {
  for (size_t total = 0; may_have_input_ && !broken_ && !is_congested();) {
    if (total >= kHighWater) return true;
    const size_t got = tls_.read(incoming_.room(kRecord));
    // The loop tells us at once if there is more, which is cheaper than to try in vain.
    may_have_input_ = got == kRecord || (got > 0 && tls_.has_pending());
    if (got == 0) break;
    incoming_.grow(got);
    total += got;
    last_heard_ = Clock::now();
    while (const auto frame = wire::take_frame(incoming_)) on_frame(*frame);
  }
  return false;
}

void Tunnel::on_frame(const wire::Frame& frame) {
  if (frame.kind == FrameKind::kPing) {
    if (frame.number == kPingBack.number && outgoing_.empty()) send({FrameKind::kPing});
    if (std::exchange(probing_, false)) handlers_.on_free(*this);
    return;
  }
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
  if (frame.kind == FrameKind::kData) return take_data(frame.payload);
  // A keeper says ACPT before it starts anything, so an orderly end without a word is no start.
  explain_silence(wire::kUnreached, "its daemon did not answer");
  passage_->got_close = true;
  write_local();  // may free the tunnel for an OPEN that follows at once
}

void Tunnel::take_data(std::string_view bytes) {
  Passage& passage = *passage_;
  passage.unanswered.reset();
  if (!passage.local) return;
  if (passage.carried < kBlock && (passage.carried += bytes.size()) >= kBlock)
    wire::widen_for_bulk(passage.local->fd());
  // Small pieces are gathered, to wake their reader once; a large one is spared the copy.
  if (passage.inward.empty() && bytes.size() >= kRecord)
    bytes.remove_prefix(std::max<ssize_t>(wire::send_some(passage.local->fd(), bytes), 0));
  passage.inward.append(bytes);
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
    // Once a keeper has gone, nobody would read what its stand-in might still say.
    if (!dialled_ || !passage.opening.is_request()) {
      ::shutdown(passage.local->fd(), SHUT_WR);
    } else if (!passage.sent_close) {
      send_close();
    }
  }
  finish_if_closed();
  return was_congested && !is_congested();
}

void Tunnel::read_local() {
  // Reading on until nothing is left lets a keeper's last words and its CLOS share a packet.
  while (passage_ && passage_->may_have_input && !passage_->sent_close &&
         outgoing_.size() < kHighWater) {
    const ssize_t got = wire::read_into_frame(outgoing_, 0, passage_->local->fd(), kBlock);
    passage_->spoke = passage_->spoke || got > 0;
    if (got < 0 && wire::would_block()) {
      passage_->may_have_input = false;
    } else if (got <= 0) {
      send_close();
      finish_if_closed();
    }
  }
}

bool Tunnel::transmit() {
  const bool was_full = outgoing_.size() >= kHighWater;
  while (!outgoing_.empty()) {
    const size_t sent = tls_.write(outgoing_.bytes());
    if (sent == 0) break;
    outgoing_.drop(sent);
    last_sent_ = Clock::now();
  }
  tls_.flush();
  return was_full && outgoing_.size() < kHighWater;
}

void Tunnel::finish_if_closed() {
  // The end that dialled may send OPEN as soon as it has both closes, so the other cannot linger.
  if (!passage_->sent_close || !passage_->got_close || (dialled_ && !passage_->inward.empty()))
    return;
  if (dialled_ && passage_->opening.is_request())
    keep_fresh_until_ = Clock::now() + kKeptFreshAfterRequest;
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

void Tunnel::send(const wire::Frame& frame) {
  if (std::exchange(owes_close_, false)) wire::append_frame(outgoing_, {FrameKind::kClose});
  wire::append_frame(outgoing_, frame);
}

void Tunnel::send_data(std::string_view bytes) {
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), kBlock))) {
    send({FrameKind::kData, 0, 0, bytes.substr(0, kBlock)});
  }
}

void Tunnel::send_close() {
  // Nobody waits for this after a task's end, so it goes with the next request, or the next PING.
  if (dialled_ && passage_->got_close && passage_->opening.is_request()) {
    owes_close_ = true;
  } else {
    send({FrameKind::kClose});
  }
  last_listened_ = Clock::now();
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

bool Tunnel::is_fresh() const { return Clock::now() - last_heard_ < kFreshFor; }

void Tunnel::probe() {
  probing_ = true;
  send(kPingBack);
  pump();
}

// Load reports are rare and lblim times them itself, so an idle pool needs no PING.
bool Tunnel::is_left_in_peace() const {
  return passage_->opening.component == wire::kLoadManager && !passage_->sent_close;
}

bool Tunnel::needs_ticks() const {
  return passage_ ? !is_left_in_peace() : Clock::now() < keep_fresh_until_;
}

bool Tunnel::daemon_is_hung() const {
  const Opening& opening = passage_->opening;
  const auto waited = Clock::now() - passage_->began;
  if (passage_->spoke || !passage_->local || !opening.is_request() || waited < opening.patience)
    return false;
  const int local = passage_->local->fd();
  const bool stuck =
      waited > kLongestWait || (wire::is_unread(local) && !wire::peer_is_busy(local));
  return stuck && unread_bytes(local) == 0;
}

void Tunnel::tick_while_free() {
  const Clock::time_point now = Clock::now();
  const seconds limit = peer_.empty() ? kHandshakeLimit
                        : dialled_    ? kDiallersIdleLimit
                                      : kIdleLimit;
  if (now - last_heard_ > limit) return break_off("it was idle");
  if (now >= keep_fresh_until_ || (now - last_sent_ < kPingPause && !owes_close_)) return;
  send(kPingBack);
  pump();
}

void Tunnel::tick() {
  if (!passage_) return tick_while_free();
  if (is_left_in_peace()) return;
  const Clock::time_point now = Clock::now();
  Passage& passage = *passage_;
  // After this the daemon's ACPT cannot be sent, and so the task can never start.
  if (!dialled_ && daemon_is_hung()) ::shutdown(passage.local->fd(), SHUT_RDWR);
  if (outgoing_.empty() && now - last_sent_ >= kPingPause) send({FrameKind::kPing});
  // Time in which this end was not reading, because its task is stopped, is not the peer's silence.
  if (is_congested()) last_listened_ = now;
  const seconds limit = passage.opening.silence;
  may_have_input_ = true;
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
