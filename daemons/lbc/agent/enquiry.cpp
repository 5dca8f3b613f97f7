#include "daemons/lbc/agent/enquiry.hpp"

namespace lb::daemons {

wire::Message status_query(const remote::MachineDir& from, std::string_view component,
                           const std::string& machine) {
  wire::Message query({wire::kUser, from.machine()}, {component, machine});
  query.add("LOCL");
  query.add("STAT");
  return query;
}

wire::Channel send_enquiry(const std::string& socket, const wire::Message& query) {
  wire::Channel channel(wire::connect_to(socket));
  channel.send(query, kEnquiryPatience);
  return channel;
}

std::optional<wire::Message> enquire(const std::string& socket, const wire::Message& query) {
  return send_enquiry(socket, query).receive(kEnquiryPatience);
}

}  // namespace lb::daemons
