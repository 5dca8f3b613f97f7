// Under which addresses the machines of a personal pool try each other. A machine's name will not
// do: it may be an ssh alias, or stand for an interface that the others cannot reach.
#pragma once

#include <string>
#include <vector>

namespace lb::daemons {

// This host's, with the one first at which ssh reached it.
std::vector<std::string> own_addresses();

struct HostAddresses {
  std::string host;  // its own name for itself
  std::vector<std::string> addresses;
};

// Leaves out those that two hosts claim, as of a container bridge: they mean each host itself.
std::vector<std::string> unambiguous(const HostAddresses& one,
                                     const std::vector<HostAddresses>& all);

}  // namespace lb::daemons
