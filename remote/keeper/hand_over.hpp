// How lbrm passes a request to a keeper that has finished its last task.
#pragma once

#include "remote/keeper/reception.hpp"

namespace lb::remote {

// Only a request for one task can be handed over.
bool can_be_handed_over(const Admission& admission);
// Takes the word with which a keeper says so, if it is there.
bool has_come_free(int line);
// Never waits. False if the keeper has not got it.
bool hand_over(int line, const Admission& admission);
// Says that this keeper is free. No value once lbrm has hung up. Throws wire::Error.
std::optional<Admission> await_hand_over(int line);

}  // namespace lb::remote
