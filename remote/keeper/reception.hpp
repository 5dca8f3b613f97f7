#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/channel.hpp"
#include "remote/wire/launch.hpp"

namespace lb::remote {

// The name under which a keeper shows in ps.
constexpr std::string_view kKeeperName = "keeper";

// A request that the receiver's rules allow, with all its connections.
struct Admission {
  wire::Address origin;
  wire::Request request;
  wire::Launch launch;                  // unless the request is held
  std::vector<wire::Channel> channels;  // one for each task; the first brought the request
  std::vector<Fd> tokens;               // one for each task
  std::vector<wire::Channel> pipes;     // one for each line of UPIP; closed for a local pipe
  std::string user;                     // who sent it
  std::string account;                  // which lbrm's child becomes, at a site
};

// In a child of lbrm, as the user: checks the files, agrees with the far ends of the pipes, answers
// the request, and gives each task a keeper. One that is then as good as new says so on `line`, if
// that is open, and waits there for hand_over(), which spares the next task a fork.
[[noreturn]] void receive_tasks(const MachineDir& dir, Admission admission, Fd line);

// What the two ends of a pipe between machines tell each other: OPEN, then ACPT or RFUS.
wire::Message pipe_message(const std::string& here, const planner::PipePlan& pipe,
                           std::string_view verdict);
std::string pipe_failure(const planner::PipePlan& pipe);

}  // namespace lb::remote
