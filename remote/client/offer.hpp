#pragma once

#include "remote/files/witness.hpp"
#include "remote/relay/signals.hpp"
#include "remote/wire/channel.hpp"

namespace lb::remote {

struct Answer {
  std::vector<wire::Verdict> verdicts;
  wire::Started started;
  std::string lost;  // if not empty, why it cannot be known whether the tasks have started

  bool accepted() const { return lost.empty() && !verdicts[0].refusal; }
};

// A request on its way to one machine's LBRM, until that has answered.
class Offer {
 public:
  // Sends the request, and the launch with it if there is one.
  Offer(const MachineDir& dir, std::string machine, wire::Request request,
        std::optional<wire::Launch> launch);
  // Sends the launch of a task that the machine holds already.
  Offer(const MachineDir& dir, std::string machine, wire::Channel held, size_t task,
        wire::Launch launch);
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;

  const std::string& machine() const { return machine_; }
  int fd() const { return channels_[0].fd(); }
  const std::optional<Answer>& answer() const { return answer_; }
  // One for each task of the request.
  std::vector<wire::Channel> take_channels() { return std::move(channels_); }

  // Deals with whatever has arrived, without waiting.
  void advance();
  // A signal that comes meanwhile is kept for the task, unless the answer is long in coming.
  const Answer& await(SignalQueue& signals);

 private:
  wire::Message envelope() const;
  void open(const wire::Message& message);
  void interpret(const wire::Message& reply);
  void withdraw_if_unread();
  void refuse(wire::Refusal kind, const std::string& reason);
  void lose();

  MachineDir dir_;
  std::string machine_;
  wire::Request request_;
  std::optional<wire::Launch> launch_;
  Witness witness_;
  std::vector<wire::Channel> channels_;
  std::optional<Answer> answer_;
  wire::Clock::time_point sent_at_ = wire::Clock::now();
};

// How often advance() should be called even if nothing arrives.
constexpr wire::Milliseconds kOfferTick{500};

}  // namespace lb::remote
