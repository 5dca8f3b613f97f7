#include "remote/keeper/hand_over.hpp"

namespace lb::remote {

bool can_be_handed_over(const Admission& admission) { return admission.request.tasks.size() == 1; }

bool has_come_free(int line) {
  char word = 0;
  return ::recv(line, &word, 1, MSG_DONTWAIT) == 1;
}

// The descriptors are the token and the connections. READ has what was read from each already.
bool hand_over(int line, const Admission& admission) {
  wire::Message message(admission.origin, admission.origin);
  wire::write_request(message, admission.request);
  wire::write_launch(message, admission.launch);
  wire::Section& received = message.add("READ");
  std::vector<int> descriptors = {admission.tokens[0].get()};
  for (const auto* connections : {&admission.channels, &admission.pipes}) {
    for (const wire::Channel& connection : *connections) {
      received.add(connection.received());
      descriptors.push_back(connection.fd());
    }
  }
  return wire::send_parcel(line, wire::encode(message), descriptors);
}

std::optional<Admission> await_hand_over(int line) {
  if (wire::send_some(line, ".") != 1) return std::nullopt;
  wire::Parcel parcel = wire::receive_parcel(line);
  if (parcel.bytes.empty()) return std::nullopt;
  const wire::Message message = wire::decode(parcel.bytes);
  Admission admission{message.from, wire::read_request(message), wire::read_launch(message)};
  auto descriptor = parcel.descriptors.begin();
  admission.tokens.push_back(std::move(*descriptor++));
  for (const wire::Line& received : message.lines("READ")) {
    (admission.channels.empty() ? admission.channels : admission.pipes)
        .emplace_back(std::move(*descriptor++), received.word(0));
  }
  return admission;
}

}  // namespace lb::remote
