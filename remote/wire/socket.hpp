// Unix stream sockets, at paths of any length. All are non-blocking and closed on exec, and a
// failure leaves its cause in errno.
#pragma once

#include <sys/socket.h>

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.hpp"

namespace lb::wire {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::milliseconds;

// Replaces a socket that a dead daemon left behind.
Fd listen_at(const std::string& path);
// Waits up to `patience` while the listener's queue is full.
Fd connect_to(const std::string& path, Milliseconds patience = {});
// The process at the other end, as the kernel knows it.
ucred peer_of(int socket);
// Whether the other end has yet to read what was sent.
bool is_unread(int socket);
// A daemon that waits its turn for the CPU or the disk is not hung, and is worth waiting for: to
// give up then would put yet more work on a machine that is overloaded already.
bool peer_is_busy(int socket);
// Never raises SIGPIPE. Gives 0 if the socket is full and -1 if it is broken.
ssize_t send_some(int socket, std::string_view bytes);
// For a connection that turns out to carry much: fewer and larger pieces cost less.
void widen_for_bulk(int socket);

// One packet of a SOCK_SEQPACKET socket, with copies of descriptors.
struct Parcel {
  std::string bytes;
  std::vector<Fd> descriptors;
};
constexpr size_t kLargestParcel = size_t{1} << 16;
constexpr size_t kMostDescriptorsInParcel = 8;
// Never waits. False if nothing was sent, as when it is over these limits.
bool send_parcel(int socket, std::string_view bytes, std::span<const int> descriptors);
// Waits if the socket blocks. It has no bytes at the connection's end, or if some of it was lost.
Parcel receive_parcel(int socket);

// Whether a failed call on a non-blocking descriptor is worth repeating later.
bool would_block();
// Tells whether any of the poll events came; a signal does not end the wait.
bool wait_for(int fd, short events, Milliseconds patience);

}  // namespace lb::wire
