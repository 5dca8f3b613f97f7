// Single questions to daemons.
#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/channel.hpp"

namespace lb::daemons {

constexpr std::chrono::seconds kEnquiryPatience{6};

wire::Message status_query(const remote::MachineDir& from, std::string_view component,
                           const std::string& machine);
wire::Channel send_enquiry(const std::string& socket, const wire::Message& query);
std::optional<wire::Message> enquire(const std::string& socket, const wire::Message& query);

}  // namespace lb::daemons
