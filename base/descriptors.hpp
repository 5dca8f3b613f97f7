// Small operations on open descriptors.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/fd.hpp"

namespace lb {

// The copies are closed on exec.
Fd duplicate(int fd, int lowest = 0);
// At a number that scripts are unlikely to use, and that is none of `avoided`.
Fd duplicate_high(int fd, std::span<const int> avoided = {});
void close_all_but(std::vector<int> kept);
// In order; some may have been closed since. No value if they cannot be listed.
std::optional<std::vector<int>> open_descriptors();

// Only for a description that no other process shares.
void make_nonblocking(int fd);
// The events that a poll would report now.
short events_now(int fd, short wanted);
// What a read from the pipe, socket or terminal would find.
int unread_bytes(int fd);

}  // namespace lb
