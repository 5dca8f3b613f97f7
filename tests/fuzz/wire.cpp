// Messages and all that is read from them, frames, and the streams that frames drive.
#include <cmath>

#include "base/io.hpp"
#include "daemons/policy/aggregation/pool_summary.hpp"
#include "daemons/policy/costs.hpp"
#include "daemons/policy/hints.hpp"
#include "fuzz.hpp"
#include "remote/keeper/task_ends.hpp"
#include "remote/relay/sink.hpp"
#include "remote/relay/source.hpp"
#include "remote/terminal/terminal_modes.hpp"
#include "remote/wire/launch.hpp"
#include "remote/wire/move.hpp"

namespace lb::fuzz {
namespace {

using namespace wire;

void refusable(auto action) {
  try {
    action();
  } catch (const Error& error) {
    require(*error.what() != '\0' && printable(error.what()) == error.what(),
            "an error is one printable line", error.what());
  }
}

// What was read once is written, and must be read and written again without change.
void round_trip(const Message& message, auto read, auto write) {
  const auto rewritten = [&](const Message& from) {
    Message to(from.from, from.to);
    write(to, read(from));
    return encode(to);
  };
  std::string text;
  refusable([&] { text = rewritten(message); });
  if (!text.empty()) require(rewritten(decode(text)) == text, "what is written is read back", text);
}

void use_loads(const Message& message) {
  for (const auto& [name, load] : daemons::read_loads(message))
    daemons::read_load(daemons::load_line(name, load));
  daemons::PoolSummary summary = daemons::read_summary(message);
  summary.merge(daemons::read_summary(message));
  require(std::isfinite(summary.mean.busy), "a mean is a number");
}

void use_costs(const Message& message) {
  daemons::CostTable table = daemons::CostTable::read(message);
  for (const Line& line : message.lines("LERN")) {
    const daemons::Lesson lesson = daemons::read_lesson(line);
    table.learn(lesson.profile, lesson.usage);
    table.estimate(lesson.profile);
  }
  Message stored(message.from, message.to);
  table.write_learnt(stored);
}

void read_message(std::string_view text) {
  Message message;
  try {
    message = decode(text);
  } catch (const Error& error) {
    return require(std::string_view(error.what()).starts_with("line "), "an error names its line");
  }
  require(decode(encode(message)) == message, "an encoded message decodes to the same");
  round_trip(message, read_query, write_query);
  round_trip(message, read_placements, write_placements);
  round_trip(message, read_request, write_request);
  round_trip(message, read_verdicts, write_verdicts);
  round_trip(message, read_launch, write_launch);
  round_trip(message, read_started, write_started);
  round_trip(message, read_checkpoint, write_checkpoint);
  round_trip(message, read_move_advice, write_move_advice);
  round_trip(message, daemons::read_hints, daemons::write_hints);
  refusable([&] { use_loads(message); });
  refusable([&] { use_costs(message); });
  refusable(
      [&] { daemons::foresee_refusal(daemons::read_hints(message), "ann", {"/bin/sort"}, {}, 0); });
}

std::vector<Message> cut_messages(std::string_view bytes, size_t piece) {
  constexpr size_t kLimit = 300;
  MessageBuffer buffer(kLimit);
  std::vector<Message> messages;
  refusable([&] {
    for (size_t at = 0; at < bytes.size(); at += piece) {
      buffer.append(bytes.substr(at, piece));
      while (auto message = buffer.next()) messages.push_back(std::move(*message));
      require(buffer.size() <= kLimit, "a buffer keeps no more than its limit");
    }
  });
  return messages;
}

void read_stream(std::string_view bytes) {
  require(cut_messages(bytes, 3) == cut_messages(bytes, bytes.size()),
          "messages do not depend on how their bytes arrive");
}

std::string copy_frames(std::string_view bytes, size_t piece) {
  ByteQueue in;
  ByteQueue out;
  refusable([&] {
    for (size_t at = 0; at < bytes.size(); at += piece) {
      in.append(bytes.substr(at, piece));
      while (const auto frame = take_frame(in)) append_frame(out, *frame);
    }
  });
  return std::string(out.bytes());
}

// They serve pipes of this process's own.
void feed_streams(std::string_view bytes) {
  using namespace remote;
  auto [near, far] = new_socket_pair();
  Link link{Channel(std::move(near), bytes)};
  Pipe pipes[] = {new_pipe(), new_pipe(), new_pipe()};
  write_all(pipes[2].write.get(), "some input");
  Sink sink(link, 0, std::move(pipes[0].write), Sharing::kOwn);
  Source source(link, 1, std::move(pipes[1].read));
  MeteredSource metered(link, 2, std::move(pipes[2].read));
  metered.ready(POLLIN);
  Stream* const streams[] = {&sink, &source, &metered};
  while (const auto frame = link.next()) {
    streams[static_cast<unsigned>(frame->stream) % std::size(streams)]->receive(*frame);
    refusable([&] {
      if (frame->kind == FrameKind::kModes) set_modes(-1, frame->payload);
      if (frame->kind == FrameKind::kSize) set_size(-1, frame->payload);
    });
  }
}

void read_frames(std::string_view bytes) {
  const std::string copy = copy_frames(bytes, bytes.size());
  require(copy_frames(bytes, 5) == copy, "frames do not depend on how their bytes arrive");
  require(copy_frames(copy, copy.size()) == copy, "frames that are written are read back");
  feed_streams(copy);
}

constexpr Check kChecks[] = {{'m', read_message}, {'s', read_stream}, {'f', read_frames}};

}  // namespace

std::span<const Check> checks() { return kChecks; }

}  // namespace lb::fuzz
