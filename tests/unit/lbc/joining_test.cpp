#include <catch2/catch.hpp>

#include "../remote/chance.hpp"
#include "daemons/lbc/pool/addresses.hpp"
#include "daemons/lbc/reach/remote_shell.hpp"
#include "daemons/lbc/slurm/job.hpp"
#include "remote/client/jobserver.hpp"
#include "remote/wire/message.hpp"

using namespace lb;
using namespace lb::daemons;
using Words = std::vector<std::string>;

TEST_CASE("a roster without addresses opens, and its machines are dialled by name") {
  const Roster roster = parse_roster(
      "FROM USER lbc\nTOxx NETx all\nVERS 1\nPOOL 0 ssh%20-4 /home/ann\n"
      "a a 4001 0 0\nb ann@B 4002 0 0\nENDx\n");
  CHECK(roster == Roster{{{"a", "a", 4001}, {"b", "ann@B", 4002}}, false, "ssh -4", "/home/ann"});
  CHECK(roster.addresses_of(roster.members[1]) == Words{"b"});
}

TEST_CASE("a roster comes back as it was written, and a damaged one is refused or whole") {
  Chance chance;
  for (int round = 0; round < 500; ++round) {
    Roster roster{{}, chance.below(2) == 0, chance.bytes(9), chance.bytes(9)};
    for (size_t i = chance.below(4); i > 0; --i) {
      roster.members.push_back({"m" + std::to_string(i), chance.bytes(9), 7, 0, 0,
                                Words(chance.below(3), chance.bytes(9)), chance.below(2) == 0});
    }
    REQUIRE(parse_roster(roster_text(roster)) == roster);
    try {
      const Roster damaged = parse_roster(chance.damaged(roster_text(roster)));
      for (const Member& member : damaged.members)
        CHECK_FALSE(damaged.addresses_of(member).empty());
    } catch (const wire::Error&) {
      continue;
    }
  }
}

TEST_CASE("an address that two hosts claim is used for neither") {
  const std::vector<HostAddresses> all = {
      {"a", {"10.0.0.1", "172.17.0.1"}}, {"b", {"172.17.0.1", "fd00::2"}}, {"b", {"fd00::2"}}};
  CHECK(unambiguous(all[0], all) == Words{"10.0.0.1"});
  CHECK(unambiguous(all[1], all) == Words{"fd00::2"});
}

TEST_CASE("any bytes pass through a shell as the words that they were") {
  Chance chance;
  Words words = {"printf", "%s\\0", "it's", "$(false)", "a\nb", "", "\\"};
  for (int round = 0; round < 200; ++round) std::erase(words.emplace_back(chance.bytes(20)), '\0');
  std::string expected;
  for (const std::string& word : std::span(words).subspan(2)) expected += word + '\0';
  CHECK(run_errands({{{"/bin/sh", "-c", shell_line(words)}}}, std::chrono::seconds(60))[0].output ==
        expected);
}

TEST_CASE("Slurm's times") {
  Chance chance;
  for (int round = 0; round < 500; ++round) {
    const int64_t total = static_cast<int64_t>(chance.below(size_t{1} << (1 + chance.below(25))));
    std::string text = std::to_string(total / 60 % 60) + ':' + std::to_string(total % 60);
    if (total >= 3600) text.insert(0, std::to_string(total / 3600 % 24) + ':');
    if (total >= 86400) text.insert(0, std::to_string(total / 86400) + '-');
    REQUIRE(parse_slurm_time(text) == std::chrono::seconds(total));
    CHECK(parse_slurm_time(chance.damaged(text)).value_or(std::chrono::seconds(0)).count() >= 0);
  }
  for (const char* text : {"UNLIMITED", "NOT_SET", "INVALID", "", "1:x", "1:2:3:4:5"})
    CHECK_FALSE(parse_slurm_time(text));
}

TEST_CASE("only make's own jobserver is taken out of the environment") {
  CHECK(remote::without_jobserver({"MAKEFLAGS=s -j4 --jobserver-auth=fifo:/a\\ b "
                                   "--jobserver-auth=3,4 -k -- V= --jobserver-auth=x",
                                   "OTHER= --jobserver-auth=3,4"}) ==
        Words{"MAKEFLAGS=s -j4 -k -- V= --jobserver-auth=x", "OTHER= --jobserver-auth=3,4"});
}
