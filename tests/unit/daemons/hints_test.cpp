#include "daemons/policy/hints.hpp"

#include <catch2/catch.hpp>

#include "daemons/accounts/record.hpp"
#include "daemons/config/lbrc.hpp"
#include "fake_programs.hpp"
#include "remote/wire/codec.hpp"

using namespace lb;
using namespace lb::daemons;
using Words = std::vector<std::string>;

namespace {

Hints hints_of(const std::string& rules, int utc_offset = 0) {
  Hints hints =
      hints_for(parse_receive_config("LBCONFIG RECEIVE\nMACHINE a\n" + rules + "\nEND", "f"), "a",
                fake_program);
  hints.utc_offset = utc_offset;
  wire::Message message({wire::kReceiveManager, "b"}, {wire::kSendManager, "a"});
  write_hints(message, hints);
  return read_hints(wire::decode(wire::encode(message)));
}

bool rules_out(const Hints& hints, const std::string& program = "/bin/sort") {
  constexpr time_t kNoonInGreenwich = 100 * 86400 + 12 * 3600;
  return !foresee_refusal(hints, "joe", {program}, Load{.la1 = 2}, kNoonInGreenwich).empty();
}

}  // namespace

TEST_CASE("hints rule out what the sender can know, and nothing else") {
  const auto [rules, expected] =
      GENERATE(table<std::string, bool>({{"", false},
                                         {"NONE", true},
                                         {"NOTUSER joe", true},
                                         {"NOTCOMMAND sort", true},
                                         {"TOTALLOAD LA1:*-1", true},
                                         {"ACCOUNT loadbal", true},
                                         {"GUESTACCOUNT loadbal", false},
                                         {"LOCALGROUP wheel", false},
                                         {"REMOTELOAD ntasks:5-*", false}}));
  CAPTURE(rules);
  CHECK(rules_out(hints_of("ALLUSERS\nALLTIMES\nALLCOMMANDS\n" + rules)) == expected);
}

TEST_CASE("hints go by the receiver's clock and its names for a program") {
  const std::string mornings = "ALLUSERS\nALLCOMMANDS\nTIME 0400-0500";
  CHECK(rules_out(hints_of(mornings)));
  CHECK_FALSE(rules_out(hints_of(mornings, -8 * 60)));
  CHECK(hints_of(mornings).stamp() != hints_of(mornings, 60).stamp());
  const Hints compilers = hints_of("ALLUSERS\nALLTIMES\nCOMMAND cc");
  CHECK(rules_out(compilers));
  CHECK_FALSE(rules_out(compilers, "/usr/bin/gcc-12"));
}

TEST_CASE("a record of the first format can be read, with fields that come later") {
  const auto record =
      parse_record("lbacct1 status=3 gpu_us=7 user=joe command=/bin/a%20b arg= arg=x=%0A end");
  CHECK(record ==
        TaskRecord{.user = "joe", .command = "/bin/a b", .arguments = {"", "x=\n"}, .status = 3});
  CHECK(parse_entry(record_line(*record)) == record);
  CHECK(parse_entry(record_line(*record) + "status=4\nstatus=5")->status == 4);
  CHECK_FALSE(parse_record("lbacct1 status=3 command=a arg=end"));
  CHECK_FALSE(parse_record("lbacct1 status=3 start_us=5 end"));
  CHECK_FALSE(parse_record("lbacct2 status=3 end"));
  CHECK(record_line({.arguments = Words(100'000, "word")}).size() < 10'000);
}

TEST_CASE("lbrc") {
  const Lbrc lbrc = parse_lbrc("run LBRM\r\n\r\nProgram lim bin/lim\nRUN tim", "/etc/lbrc");
  CHECK(lbrc.components == Words{"lbnet", "lblim", "lbtim", "lbrm"});
  CHECK(lbrc.programs.at("lblim") == "/etc/bin/lim");
  CHECK_THROWS_WITH(parse_lbrc("\nMAXTASKS -1", "f"), "f:2: MAXTASKS needs a whole number above 0");
  CHECK_THROWS_WITH(parse_lbrc("SENDFILE a b", "f"), "f:1: expected SENDFILE path");
}
