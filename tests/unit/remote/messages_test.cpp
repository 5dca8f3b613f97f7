#include <catch2/catch.hpp>

#include "chance.hpp"
#include "remote/wire/codec.hpp"
#include "remote/wire/launch.hpp"

using namespace lb::wire;
using Catch::Contains;
using lb::planner::PipePlan;

namespace {

Message with_body(const std::string& body) {
  return decode("FROM USER a\nTOxx LBRM b\n" + body + "\nENDx\n");
}

Message blank() { return {{kUser, "a"}, {kReceiveManager, "b"}}; }

const Query kQuery = {
    {{{{"/bin/a", "x y"}, "c"}, {{"/bin/b"}, "", true, false, 12}, {{"/bin/c"}, "", false, true}},
     {{0, 1}},
     {{1, 2}}},
    "job",
    "/home/a b",
    {{1, "d", Refusal::kDirectory}}};

const Request kRequest = {
    "job",
    "kernel",
    FileClaim{FileClaim::Need::kSame, "/dir", 1, 2},
    {{2, "./a", {"a", "", "b c"}, {"X=\n"}, true},
     {3, "/b", {"/b"}, {}, false, {{FileClaim::Need::kCopy, "/usr", 3, 4, true, "9"}}, "x86"}},
    {{PipePlan::Kind::kLocal, 2, 3}, {PipePlan::Kind::kSource, 3, 0, "c", "job.3"}},
    true};

const Launch kLaunch = {{027, -3, 5, 6, {{7, 8, ~uint64_t{0}}}},
                        {{Description::Kind::kText, {0, 9}, 2, 3, std::string("a\0b", 3), 4, 5}},
                        TerminalState{"1 2", "3 4"},
                        true};

Message everything() {
  Message message = blank();
  write_request(message, kRequest);
  write_launch(message, kLaunch);
  return message;
}

}  // namespace

TEST_CASE("a query, a request and a launch come back as they were sent") {
  Message message = blank();
  write_query(message, kQuery);
  CHECK(read_query(decode(encode(message))) == kQuery);
  CHECK(read_request(decode(encode(everything()))) == kRequest);
  CHECK(read_launch(decode(encode(everything()))) == kLaunch);
}

TEST_CASE("pipes are written as in the paper") {
  CHECK_THAT(encode(everything()),
             Contains("EXEC\n2 ./a % b%20c\n3 /b\nUPIP\nLOCL 2 3\nNLCL SORC 3 c job.3\n"));
}

TEST_CASE("the origin's own name in a reply means here") {
  const auto placements = read_placements(with_body("PLAC\n0 LOCL\n1 vangogh\n2 a"));
  CHECK(placements == std::vector<Placement>{{0, ""}, {1, "vangogh"}, {2, ""}});
  CHECK_THROWS_WITH(read_placements(with_body("PLAC\n0 b\n0 c")), Contains("placed twice"));
}

TEST_CASE("senseless queries are refused") {
  CHECK_THROWS_WITH(read_query(with_body("TASK\n1 a")), Contains("expected task 0"));
  CHECK_THROWS_WITH(read_query(with_body("TASK\n0")), Contains("names no program"));
  CHECK_THROWS_WITH(read_query(with_body("TASK\n0 a\nCOMM")), Contains("at least two"));
  CHECK_THROWS_WITH(read_query(with_body("TASK\n0 a\n1 b\nDPND\n0 2")), Contains("no task 2"));
  CHECK_THROWS_WITH(read_query(with_body("TASK\n0 a\nPLAC\n0 b")), Contains("only a NOPL"));
}

TEST_CASE("senseless requests are refused") {
  CHECK_THROWS_WITH(read_request(with_body("EXEC\n0 a\n0 b")), Contains("twice"));
  CHECK_THROWS_WITH(read_request(with_body("EXEC\n0-NOPL a")), Contains("number"));
  CHECK_THROWS_WITH(read_request(with_body("EXEC\n0 /bin/rm%00/sort")), Contains("null byte"));
  CHECK_THROWS_WITH(read_request(with_body("EXEC\n0 a\nUPIP\nLOCL 0 1")), Contains("no task 1"));
  CHECK_THROWS_WITH(read_request(with_body("EXEC\n0 a\nUPIP\nNLCL SINK 0 c x\nNLCL SINK 0 d y")),
                    Contains("two pipes"));
  CHECK_THROWS_WITH(read_launch(with_body("DESC 0\noutput 0 0 % 0 0 -1")),
                    Contains("no descriptor"));
}

TEST_CASE("a damaged request is refused, or is still a whole one") {
  Chance chance;
  const std::string text = encode(everything());
  for (int round = 0; round < 3000; ++round) {
    try {
      const Message damaged = decode(chance.damaged(text));
      const Request request = read_request(damaged);
      Message again = blank();
      write_request(again, request);
      write_launch(again, read_launch(damaged));
      REQUIRE(read_request(again) == request);
    } catch (const Error& error) {
      REQUIRE_FALSE(std::string_view(error.what()).empty());
    }
  }
}

TEST_CASE("one refusal refuses the others as companions") {
  std::vector<Verdict> verdicts = {{0}, {1, Refusal::kHard, "no"}};
  CHECK_FALSE(settle(verdicts));
  CHECK(verdicts[0].refusal == Refusal::kCompanion);
  CHECK(verdicts[1].refusal == Refusal::kHard);
  CHECK(settle(std::span(verdicts).first(0)));
}
