// What a movable task and the lbrun that moves it agree on. docs/movable.md describes it.
#pragma once

#include <csignal>

#include "remote/relay/statuses.hpp"

namespace lb::remote {

// It is ignored by default, so a task that is not ready for it comes to no harm.
constexpr int kMoveSignal = SIGURG;
// These name the descriptors from which a task reads its state, and to which it writes it.
constexpr char kRestoreVariable[] = "LB_RESTORE";
constexpr char kSaveVariable[] = "LB_SAVE";

}  // namespace lb::remote
