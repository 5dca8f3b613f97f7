#include "remote/stand_in/failure.hpp"

#include <fcntl.h>

#include <csignal>
#include <map>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

struct PipeEnds {
  std::vector<std::string> read;
  std::vector<std::string> written;
  std::string output;
};

PipeEnds pipes_of(pid_t process) {
  PipeEnds ends;
  for (const std::string& number : list_directory(proc_path(process, "fd"))) {
    const std::string link = proc_path(process, "fd/" + number);
    const std::string target = read_link(link).value_or("");
    struct stat status {};
    if (!target.starts_with("pipe:") || ::lstat(link.c_str(), &status) != 0) continue;
    // The link's own permissions show how the descriptor was opened.
    ((status.st_mode & S_IRUSR) != 0 ? ends.read : ends.written).push_back(target);
    if (number == "1") ends.output = target;
  }
  return ends;
}

std::string pipe_name(uint64_t inode) { return "pipe:[" + std::to_string(inode) + ']'; }

// The pipes that this process still holds for the task's results, as opposed to its messages.
std::vector<std::string> unfinished_outputs(std::span<const wire::Description> descriptions) {
  const PipeEnds own = pipes_of(::getpid());
  std::vector<std::string> pipes;
  for (const wire::Description& description : descriptions) {
    const std::string name = pipe_name(description.inode);
    if (description.numbers != std::vector{STDERR_FILENO} && contains(own.written, name))
      pipes.push_back(name);
  }
  return pipes;
}

// Whoever reads the caller's own output is no stage, and neither is a shell that waits for us.
std::map<pid_t, PipeEnds> possible_stages(pid_t caller) {
  std::map<pid_t, PipeEnds> stages;
  for (const pid_t process : descendants_of(caller)) stages[process] = pipes_of(process);
  for (auto self = process_status(::getpid()); self; self = process_status(self->parent))
    stages.erase(self->pid);
  return stages;
}

}  // namespace

void complain(int fd, const Caller& caller, std::string_view command, std::string_view text) {
  write_all(fd,
            printable(caller.name) + ": " + printable(command) + ": " + std::string(text) + '\n');
}

void fail_pipeline(const Caller& caller, std::span<const wire::Description> descriptions,
                   int messages, std::string_view command, std::string_view reason) {
  if (caller.intercept && caller.intercept(reason)) return;
  std::vector<std::string> tainted = unfinished_outputs(descriptions);
  const auto stages = tainted.empty() ? std::map<pid_t, PipeEnds>() : possible_stages(caller.pid);
  const std::string message_pipe = read_link(descriptor_path(messages)).value_or("");
  Fd detour;
  std::vector<pid_t> victims;
  for (size_t next = 0; next < tainted.size(); ++next) {
    for (const auto& [process, ends] : stages) {
      if (!contains(ends.read, tainted[next]) || contains(victims, process)) continue;
      victims.push_back(process);
      if (!ends.output.empty() && !contains(tainted, ends.output)) tainted.push_back(ends.output);
      // After 2>&1, the message would die with the pipe's reader.
      if (tainted[next] == message_pipe) {
        detour.reset(::open(proc_path(caller.pid, "fd/2").c_str(),
                            O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
      }
    }
  }
  complain(detour ? detour.get() : messages, caller, command, reason);
  // All are stopped first, so that none can finish on seeing another one go.
  for (const int signal : {SIGSTOP, SIGKILL}) {
    for (const pid_t victim : victims) ::kill(victim, signal);
  }
}

}  // namespace lb::remote
