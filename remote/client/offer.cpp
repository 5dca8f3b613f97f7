#include "remote/client/offer.hpp"

#include <poll.h>

namespace lb::remote {
namespace {

using wire::Refusal;

// How long the daemons may sit on a request. One that could run elsewhere waits less.
std::chrono::seconds patience_for(const wire::Request& request) {
  return std::chrono::seconds(std::ranges::any_of(request.tasks, &wire::TaskRequest::pinned) ? 30
                                                                                             : 3);
}

}  // namespace

Offer::Offer(const MachineDir& dir, std::string machine, wire::Request request,
             std::optional<wire::Launch> launch)
    : dir_(dir),
      machine_(std::move(machine)),
      request_(std::move(request)),
      launch_(std::move(launch)),
      witness_(dir, request_, launch_ ? &*launch_ : nullptr) {
  wire::Message message = envelope();
  wire::write_request(message, request_);
  if (launch_) wire::write_launch(message, *launch_);
  message.add("WAIT", patience_for(request_).count());
  open(message);
  for (const wire::TaskRequest& task : std::span(request_.tasks).subspan(1)) {
    message = envelope();
    message.add("JOIN", wire::join_name(request_.job, task.number));
    open(message);
  }
}

Offer::Offer(const MachineDir& dir, std::string machine, wire::Channel held, size_t task,
             wire::Launch launch)
    : dir_(dir),
      machine_(std::move(machine)),
      request_{.tasks = {{.number = task, .pinned = true}}},
      launch_(std::move(launch)),
      witness_(dir, request_, &*launch_) {
  wire::Message message = envelope();
  wire::write_launch(message, *launch_);
  if (!channels_.emplace_back(std::move(held)).send(message)) {
    refuse(Refusal::kSoft, "the connection was lost before it could start");
  }
}

wire::Message Offer::envelope() const {
  return {{wire::kUser, dir_.machine()}, {wire::kReceiveManager, machine_}};
}

void Offer::open(const wire::Message& message) {
  if (dir_.pool().empty()) {
    channels_.emplace_back();
    return refuse(Refusal::kSoft, "there is no pool; start one with 'lbc up'");
  }
  // Beforehand, so that lbnet need not wake once for the connection and again for its words.
  const std::string text = wire::encode(message);
  wire::Channel& channel =
      channels_.emplace_back(wire::connect_to(dir_.socket("lbnet"), patience_for(request_)));
  if (!channel.is_open()) {
    refuse(Refusal::kSoft,
           errno == EMFILE ? "too many files are open"
           : dir_.is_site()
               ? "the site's pool is not running here; root can start it with 'lbc start'"
               : "the pool is not running here; start it with 'lbc up'");
  } else if (!channel.send_encoded(text, patience_for(request_))) {
    refuse(Refusal::kSoft, "lbnet did not take the request");
  }
}

void Offer::advance() {
  try {
    while (!answer_) {
      const auto reply = channels_[0].receive(wire::Milliseconds(0));
      if (!reply) return channels_[0].ended() ? lose() : withdraw_if_unread();
      interpret(*reply);
    }
  } catch (const wire::Error&) {
    lose();
  }
}

void Offer::interpret(const wire::Message& reply) {
  if (reply.find("ASKx") != nullptr) {
    channels_[0].send(witness_.answer(reply));
  } else if (const wire::Section* error = reply.find("EROR")) {
    if (error->head.word(0) == wire::kOutcomeUnknown) return lose();
    refuse(error->head.word(0) == wire::kUnreached ? Refusal::kSoft : Refusal::kHard,
           wire::error_text(*error));
  } else {
    Answer answer{wire::read_verdicts(reply)};
    if (!std::ranges::equal(answer.verdicts, request_.tasks, {}, &wire::Verdict::task,
                            &wire::TaskRequest::number)) {
      throw wire::Error("the answer is for other tasks");
    }
    if (launch_ && answer.accepted()) answer.started = wire::read_started(reply);
    answer_ = std::move(answer);
  }
}

// lbnet drops a request whose sender has hung up, so one that it has not read yet can never start.
void Offer::withdraw_if_unread() {
  const auto waited = wire::Clock::now() - sent_at_;
  if (request_.job.empty() || waited < patience_for(request_) || !wire::is_unread(fd()) ||
      wire::peer_is_busy(fd()))
    return;
  ::shutdown(fd(), SHUT_RDWR);
  return wire::is_unread(fd()) ? refuse(Refusal::kSoft, "lbnet does not answer") : lose();
}

void Offer::refuse(Refusal kind, const std::string& reason) {
  answer_ = {wire::refuse_all(request_, kind, reason)};
}

void Offer::lose() {
  refuse(Refusal::kSoft, "the connection was lost");
  if (launch_) answer_->lost = "lost the connection to " + machine_;
}

const Answer& Offer::await(SignalQueue& signals) {
  constexpr wire::Milliseconds kSignalGrace{1000};
  while (!answer_) {
    pollfd set[] = {{fd(), POLLIN, 0}, {signals.fd(), POLLIN, 0}};
    ::poll(set, 2, kOfferTick.count());
    if (set[1].revents != 0 && !wire::wait_for(fd(), POLLIN, kSignalGrace)) signals.let_through();
    advance();
  }
  return *answer_;
}

}  // namespace lb::remote
