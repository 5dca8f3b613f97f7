#include "daemons/common/event_loop.hpp"

#include <list>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace lb::daemons {

namespace asio = boost::asio;
using boost::system::error_code;
using Descriptor = asio::posix::stream_descriptor;

struct EventLoop::State {
  void await(asio::signal_set& set, const Action& action) {
    set.async_wait([this, &set, action](error_code error, int /*signal*/) {
      if (error) return;
      await(set, action);
      action();
    });
  }

  asio::io_context context{1};
  std::list<asio::signal_set> signals;
  asio::ip::tcp::resolver resolver{context};
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() { state_->context.run(); }
void EventLoop::stop() { state_->context.stop(); }
void EventLoop::post(Action action) { asio::post(state_->context, std::move(action)); }

void EventLoop::on_signal(int signal, Action action) {
  state_->await(state_->signals.emplace_back(state_->context, signal), action);
}

static Endpoint endpoint_of(const asio::ip::tcp::endpoint& found) {
  Endpoint endpoint{.size = static_cast<socklen_t>(found.size())};
  std::memcpy(&endpoint.address, found.data(), endpoint.size);
  return endpoint;
}

void EventLoop::resolve(const std::string& host, uint16_t port,
                        std::function<void(std::vector<Endpoint>)> done) {
  using Resolver = asio::ip::tcp::resolver;
  // A number must not wait in the resolver's one thread behind a name that nobody knows.
  error_code is_name;
  if (const auto address = asio::ip::make_address(host, is_name); !is_name)
    return post([=] { done({endpoint_of({address, port})}); });
  try {
    state_->resolver.async_resolve(
        host, std::to_string(port), Resolver::numeric_service,
        [done](error_code /*error*/, const Resolver::results_type& results) {
          std::vector<Endpoint> endpoints;
          for (const auto& result : results) endpoints.push_back(endpoint_of(result.endpoint()));
          done(std::move(endpoints));
        });
  } catch (const boost::system::system_error&) {
    // The resolver's thread could not be started.
    post([done] { done({}); });
  }
}

struct Watch::State : std::enable_shared_from_this<State> {
  State(asio::io_context& context, Fd fd, Action action)
      : descriptor(context, fd.release()), on_ready(std::move(action)) {}

  void await(Descriptor::wait_type event, bool State::*waiting) {
    if (!descriptor.is_open() || std::exchange(this->*waiting, true)) return;
    descriptor.async_wait(event, [self = shared_from_this(), waiting](error_code /*error*/) {
      (*self).*waiting = false;
      if (self->descriptor.is_open()) self->on_ready();
    });
  }

  Descriptor descriptor;
  Action on_ready;
  bool awaits_input = false;
  bool awaits_room = false;
};

Watch::Watch(EventLoop& loop, Fd fd, Action on_ready)
    : state_(std::make_shared<State>(loop.state_->context, std::move(fd), std::move(on_ready))) {}

int Watch::fd() const { return state_->descriptor.native_handle(); }
void Watch::await_input() { state_->await(Descriptor::wait_read, &State::awaits_input); }
void Watch::await_room() { state_->await(Descriptor::wait_write, &State::awaits_room); }
Fd Watch::release() { return Fd(state_->descriptor.is_open() ? state_->descriptor.release() : -1); }

struct Timer::State {
  asio::steady_timer timer;
  uint64_t setting = 0;  // cancelling cannot stop a handler that is queued already
};

Timer::Timer(EventLoop& loop)
    : state_(std::make_shared<State>(State{asio::steady_timer(loop.state_->context)})) {}

void Timer::after(Milliseconds delay, Action action) {
  state_->timer.expires_after(delay);
  state_->timer.async_wait([state = state_, setting = ++state_->setting,
                            action = std::move(action)](error_code /*error*/) {
    if (state->setting == setting) action();
  });
}

void Timer::every(Milliseconds period, const Action& action) {
  after(period, [this, period, action] {
    every(period, action);
    action();
  });
}

void Timer::cancel() {
  ++state_->setting;
  state_->timer.cancel();
}

Acceptor::Acceptor(EventLoop& loop, Fd listener, std::function<void(Fd)> on_connection)
    : on_connection_(std::move(on_connection)),
      watch_(loop, std::move(listener), [this] { accept_some(); }),
      pause_(loop) {
  watch_.await_input();
}

void Acceptor::accept_some() {
  constexpr int kMostAtOnce = 32;
  for (int count = 0; count < kMostAtOnce; ++count) {
    Fd connection(::accept4(watch_.fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!connection && wire::would_block()) break;
    // Out of descriptors, most likely. The listener stays readable, so waiting on it would spin.
    if (!connection) return pause_.after(Milliseconds(50), [this] { accept_some(); });
    on_connection_(std::move(connection));
  }
  watch_.await_input();
}

}  // namespace lb::daemons
