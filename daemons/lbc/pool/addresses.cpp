#include "daemons/lbc/pool/addresses.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <cstdlib>
#include <memory>

#include "base/words.hpp"

namespace lb::daemons {
namespace {

constexpr size_t kMostAddresses = 12;

// Empty for one that means nothing to another host.
std::string text_of(const ifaddrs& interface) {
  char text[NI_MAXHOST] = "";
  if (interface.ifa_addr == nullptr || (interface.ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP)
    return "";
  ::getnameinfo(interface.ifa_addr, sizeof(sockaddr_in6), text, sizeof text, nullptr, 0,
                NI_NUMERICHOST);
  const bool is_link_local = contains(std::string_view(text), '%');
  return is_link_local ? "" : text;
}

// "CLIENT PORT SERVER PORT"
std::string address_of_ssh() {
  const char* connection = std::getenv("SSH_CONNECTION");
  const auto words = split_words(connection != nullptr ? connection : "", " ");
  return words.size() == 4 ? std::string(words[2]) : "";
}

}  // namespace

std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  ::getifaddrs(&first);
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, ::freeifaddrs);
  const std::string preferred = address_of_ssh();
  std::vector<std::string> addresses;
  for (const ifaddrs* interface = first; interface != nullptr; interface = interface->ifa_next) {
    const std::string address = text_of(*interface);
    if (!address.empty())
      addresses.insert(address == preferred ? addresses.begin() : addresses.end(), address);
  }
  addresses.resize(std::min(addresses.size(), kMostAddresses));
  return addresses;
}

std::vector<std::string> unambiguous(const HostAddresses& one,
                                     const std::vector<HostAddresses>& all) {
  std::vector<std::string> addresses = one.addresses;
  for (const HostAddresses& other : all) {
    if (other.host == one.host) continue;
    std::erase_if(addresses, [&](const auto& each) { return contains(other.addresses, each); });
  }
  return addresses;
}

}  // namespace lb::daemons
