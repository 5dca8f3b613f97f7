#include "remote/wire/launch.hpp"

#include <fcntl.h>

namespace lb::wire {
namespace {

constexpr int kHighestDescriptor = 1 << 20;
constexpr std::string_view kKindNames[] = {"input",    "metered", "output",  "broken",
                                           "duplex",   "file",    "text",    "device",
                                           "terminal", "pipe-in", "pipe-out"};

Description read_description(const Line& line) {
  Description description{line.choice<Description::Kind>(0, kKindNames),
                          {},
                          line.number<int>(1),
                          line.number<int64_t>(2),
                          line.word(3),
                          line.number<uint64_t>(4),
                          line.number<uint64_t>(5)};
  for (size_t i = 6; i < line.size(); ++i) {
    const int number = description.numbers.emplace_back(line.number<int>(i));
    if (number < 0 || number > kHighestDescriptor) throw Error(line.word(i) + " is no descriptor");
  }
  return description;
}

}  // namespace

Description::Kind relayed_kind(const Description& file) {
  const int access = file.flags & O_ACCMODE;
  const bool input = access == O_RDONLY || (access == O_RDWR && contains(file.numbers, 0));
  return input ? Description::Kind::kMetered : Description::Kind::kOutput;
}

void write_started(Message& message, const Started& started) {
  Section& section = message.add("STRT", started.same_kernel);
  for (const size_t index : started.relayed_files) section.add(index);
}

Started read_started(const Message& message) {
  const Section& section = message.require("STRT");
  Started started{section.head.flag(0)};
  for (const Line& line : section.lines) started.relayed_files.push_back(line.number<size_t>(0));
  return started;
}

void write_launch(Message& message, const Launch& launch) {
  const ProcessState& process = launch.process;
  Section& state = message.add("PROC", process.umask, process.niceness, process.ignored_signals,
                               process.blocked_signals, process.leads_group);
  for (const Limit& limit : process.limits) state.add(limit.resource, limit.soft, limit.hard);
  Section& list = message.add("DESC", launch.must_be_exact);
  for (const Description& description : launch.descriptions) {
    list.add(kKindNames[static_cast<size_t>(description.kind)], description.flags,
             description.offset, description.path, description.device, description.inode);
    for (const int number : description.numbers) list.lines.back().add(number);
  }
  if (launch.terminal) message.add("TERM", launch.terminal->modes, launch.terminal->size);
}

Launch read_launch(const Message& message) {
  Launch launch;
  if (const Section* state = message.find("PROC")) {
    const Line& head = state->head;
    launch.process = {head.number<unsigned>(0),
                      head.number<int>(1),
                      head.number<uint64_t>(2),
                      head.number<uint64_t>(3),
                      {},
                      head.flag(4)};
    for (const Line& line : state->lines) {
      launch.process.limits.push_back(
          {line.number<int>(0), line.number<uint64_t>(1), line.number<uint64_t>(2)});
    }
  }
  if (const Section* list = message.find("DESC")) {
    launch.must_be_exact = list->head.flag(0);
    for (const Line& line : list->lines) launch.descriptions.push_back(read_description(line));
  }
  if (const Section* terminal = message.find("TERM")) {
    launch.terminal = {terminal->head.word(0), terminal->head.word(1)};
  }
  return launch;
}

}  // namespace lb::wire
