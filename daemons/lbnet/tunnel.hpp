#pragma once

#include <optional>

#include "daemons/common/event_loop.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbnet/tls.hpp"
#include "remote/wire/frame.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// What the machine that opens a passage says of it.
struct Opening {
  std::string component;
  std::string user;
  std::chrono::seconds silence{30};  // after which both ends give up
  std::chrono::seconds patience{0};  // for the daemon's first word; 0 for no limit

  bool is_request() const { return patience.count() > 0; }
};

// One TLS connection to another machine's lbnet. It carries one local connection at a time, byte
// for byte, and is then free for the next.
class Tunnel {
 public:
  struct Handlers {
    std::function<void(Tunnel&)> on_free;  // after the handshake, each passage and probe()
    std::function<void(Tunnel&, const Opening&)> on_opening;  // must call accept() or decline()
    std::function<void(Tunnel&, const std::string& cause)> on_broken;  // may not destroy it at once
  };

  Tunnel(EventLoop& loop, const TlsContext& context, Fd socket, bool dialled, Handlers handlers);

  // Empty until the handshake has proven it.
  const std::string& peer() const { return peer_; }
  bool is_in(const Roster& roster) const { return roster.admits(peer_, tls_.peer_serial()); }
  // Breaks off unless it is in the roster, and tells whether it is.
  bool check_against(const Roster& roster);
  bool serves(const std::string& user) const { return passage_ && passage_->opening.user == user; }
  Clock::time_point last_heard() const { return last_heard_; }

  // `reply` is the envelope for an error, should the far daemon never say a word.
  void open(const Opening& opening, Fd local, std::string_view first_bytes, wire::Message reply);
  void accept(const Opening& opening, Fd local, std::string_view first_bytes);
  void decline(const Opening& opening, std::string_view last_bytes);
  // Breaks off if the peer has closed a free tunnel and the loop has not seen that yet.
  bool is_sound();
  // Whether the peer has just been heard. It may have gone unnoticed otherwise.
  bool is_fresh() const;
  // Makes the peer of a free tunnel answer.
  void probe();
  // Whether tick() is needed every second, and not only now and then.
  bool needs_ticks() const;
  void tick();
  void break_off(const std::string& cause);

 private:
  struct Passage {
    explicit Passage(Opening terms) : opening(std::move(terms)) {}

    Opening opening;
    std::optional<Watch> local;
    wire::ByteQueue inward;
    std::optional<wire::Message> unanswered;  // at the opening end, until the first byte comes back
    Clock::time_point began = Clock::now();
    size_t carried = 0;  // inward
    bool may_have_input = true;
    bool spoke = false;  // the local end has
    bool sent_close = false;
    bool got_close = false;
    bool passed_close = false;
  };

  void begin(const Opening& opening, Fd local);
  void pump();
  bool shake_hands();
  bool receive();
  void on_frame(const wire::Frame& frame);
  bool write_local();
  void read_local();
  bool transmit();
  void finish_if_closed();
  void await_events();
  void take_data(std::string_view bytes);
  void send(const wire::Frame& frame);
  void send_data(std::string_view bytes);
  void send_close();
  void explain_silence(std::string_view kind, const std::string& text);
  void tick_while_free();
  bool is_left_in_peace() const;
  bool is_congested() const;
  bool daemon_is_hung() const;

  EventLoop& loop_;
  Watch socket_;
  TlsStream tls_;
  bool dialled_;
  Handlers handlers_;
  std::string peer_;
  wire::ByteQueue incoming_;
  wire::ByteQueue outgoing_;
  std::optional<Passage> passage_;
  Clock::time_point last_heard_ = Clock::now();
  Clock::time_point last_listened_;
  Clock::time_point last_sent_;
  Clock::time_point keep_fresh_until_;
  Timer resume_;
  bool may_have_input_ = true;
  bool owes_close_ = false;
  bool probing_ = false;
  bool broken_ = false;
};

}  // namespace lb::daemons
