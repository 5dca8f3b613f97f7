#include "remote/wire/codec.hpp"

#include <catch2/catch.hpp>

#include "chance.hpp"
#include "remote/wire/frame.hpp"

using namespace lb::wire;
using Catch::Contains;

namespace {

const std::string kHeader = "FROM USER ernie\nTOxx LBSM ernie\n";

Message random_message(Chance& chance) {
  const std::vector<std::string> awkward = {"",     "%",        "ENDx", "LOCL", "NLCL",
                                            "TASK", "\nENDx\n", " ",    "\r"};
  const auto word = [&] { return chance.below(2) == 0 ? chance.one_of(awkward) : chance.bytes(9); };
  Message message({kUser, word()}, {kReceiveManager, word()});
  for (const char* keyword : {"EXEC", "UPIP", "ENVx"}) {
    Section& section = message.add(keyword);
    for (size_t i = chance.below(3); i > 0; --i) section.head.add(word());
    for (size_t i = chance.below(4); i > 0; --i)
      section.add(word(), std::vector<std::string>(chance.below(3), word()));
  }
  return message;
}

}  // namespace

TEST_CASE("a message is written as in the paper") {
  Message message({kUser, "ernie"}, {kSendManager, "ernie"});
  message.add("TASK").add(0, "/bin/cc", "a b", "", "5%\xff");
  CHECK(encode(message) == kHeader + "VERS 1\nTASK\n0 /bin/cc a%20b % 5%25%FF\nENDx\n");
}

TEST_CASE("any bytes survive, however the stream is cut") {
  Chance chance;
  for (int round = 0; round < 300; ++round) {
    const std::vector<Message> sent = {random_message(chance), random_message(chance)};
    const std::string text = encode(sent[0]) + encode(sent[1]);
    MessageBuffer buffer(kLargestQuery);
    std::vector<Message> received;
    for (size_t at = 0, size = 0; at < text.size(); at += size) {
      size = 1 + chance.below(20);
      buffer.append(text.substr(at, size));
      while (auto message = buffer.next()) received.push_back(*message);
    }
    REQUIRE(received == sent);
  }
}

TEST_CASE("a damaged message is refused, or means the same when written again") {
  Chance chance;
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::optional<Message> message;
    try {
      message = decode(chance.damaged(encode(random_message(chance))));
    } catch (const Error&) {
      ++refused;
    }
    if (message) REQUIRE(decode(encode(*message)) == *message);
  }
  CHECK(refused > 0);
  CHECK(refused < 2000);
}

TEST_CASE("an error names the line and the cause") {
  CHECK_THROWS_WITH(decode("FROM WHOx a\n"), Contains("line 1: expected FROM"));
  CHECK_THROWS_WITH(decode(kHeader + "TASK\n\nENDx\n"), Contains("line 4: extra spaces"));
  CHECK_THROWS_WITH(decode(kHeader + "TASK\n0\ta\nENDx\n"), Contains("line 4: a control"));
  CHECK_THROWS_WITH(decode(kHeader + "TASK\n0 %4\nENDx\n"), Contains("line 4: % must"));
  CHECK_THROWS_WITH(decode(kHeader + "task\nENDx\n"), Contains("line 3: 'task' is not"));
  CHECK_THROWS_WITH(decode(kHeader + "TASK\nTASK\nENDx\n"), Contains("appears twice"));
  CHECK_THROWS_WITH(decode(kHeader + "ENDx\nmore"), Contains("text after ENDx"));
  CHECK_THROWS_WITH(decode(kHeader + "TASK\n"), Contains("ENDx is missing"));
}

TEST_CASE("a carriage return also ends a line") {
  CHECK(decode(kHeader + "TASK\r0 a\r1 b\nENDx\n").lines("TASK").size() == 2);
}

TEST_CASE("a buffer gives up at its limit, and keeps what follows a message") {
  MessageBuffer small(64);
  small.append(kHeader + std::string(64, 'x'));
  CHECK_THROWS_WITH(small.next(), Contains("over 64 bytes"));

  MessageBuffer buffer(64);
  buffer.append(kHeader + "ENDx\nDATA");
  CHECK(buffer.next().has_value());
  CHECK(buffer.take_rest() == "DATA");
}

TEST_CASE("frames survive, however the stream is cut") {
  Chance chance;
  ByteQueue stream;
  std::vector<std::string> sent;
  for (int i = 0; i < 200; ++i)
    append_frame(stream, {FrameKind::kData, i, -i, sent.emplace_back(chance.bytes(500))});

  ByteQueue queue;
  std::vector<std::string> received;
  while (!stream.empty()) {
    const std::string_view piece = stream.bytes().substr(0, chance.below(700));
    queue.append(piece);
    stream.drop(piece.size());
    while (const auto frame = take_frame(queue)) {
      REQUIRE(frame->stream == std::ssize(received));
      REQUIRE(frame->number == -frame->stream);
      received.emplace_back(frame->payload);
    }
  }
  CHECK(received == sent);
}

TEST_CASE("a bad frame is refused before its payload") {
  for (const std::string& text : {std::string("DATA 0 0 9999999\n"), std::string("WHAT 0 0 0\n"),
                                  std::string("DATA 0 0\n"), std::string(99, 'x')}) {
    ByteQueue queue;
    queue.append(text);
    CHECK_THROWS_AS(take_frame(queue), Error);
  }
}
