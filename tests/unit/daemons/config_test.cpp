#include <catch2/catch.hpp>

#include "../remote/chance.hpp"
#include "daemons/config/receive_config.hpp"
#include "daemons/config/send_config.hpp"

using namespace lb;
using namespace lb::daemons;
using Catch::Contains;
using Words = std::vector<std::string>;

namespace {

const std::string kSend =
    "LBCONFIG SEND\nUNLOAD\nTOTALLOAD LA1:4-*\nELIGIBLE\nCOMMAND cc troff\nCOMMAND /opt/x\n"
    "PLACEMENT\nMACHINE monet vangogh\nUPDATEPERIOD\n15\nEND\n";
const std::string kReceive =
    "LBCONFIG RECEIVE\nMACHINE ernie bert\nALLUSERS\nNOTUSER joe\nTIME 1800-0800 1200-1259\n"
    "LOCALACCT\nLOCALGROUP staff\nTOTALLOAD LA1:*-4.5 nusers:*-20 freemem:2000-*\n"
    "REMOTELOAD ntasks:*-3\nCOMMAND cc troff\nNOTCOMMAND rm\nMACHINE joshua\nNONE\nEND\n";

Words texts(const std::vector<Name>& names) {
  Words words;
  for (const Name& name : names) words.push_back(name.text);
  return words;
}

// The same file as a person might have typed it.
std::string retyped(const std::string& text, Chance& chance) {
  const std::string ending = chance.one_of(Words{"\n", "\r\n", "\r"});
  std::string typed = chance.one_of(Words{"", "\xEF\xBB\xBF"});
  for (const std::string_view line : split_words(text, "\n")) {
    typed += chance.one_of(Words{"", "  ", "\t", "# it's a note, really" + ending, ending});
    const auto words = split_words(line, " ");
    const bool any_case =
        words[0] == "MACHINE" || words[0] == "LBCONFIG" || words[0].ends_with("LOAD");
    for (size_t i = 0; i < words.size(); ++i) {
      for (const char c : words[i]) {
        typed += (i == 0 || any_case) && std::isalpha(c) != 0 && chance.below(2) == 0
                     ? static_cast<char>(c ^ 32)
                     : c;
      }
      typed += i + 1 < words.size() ? chance.one_of(Words{" ", "\t", "  ", "\xC2\xA0"}) : "";
    }
    typed += chance.one_of(Words{"", " ", "# note"}) + ending;
  }
  return typed.substr(0, typed.size() - chance.below(2) * ending.size());
}

void check_send(const SendConfig& config) {
  CHECK_FALSE(config.unload->holds(config.unload->value_in({.la1 = 3.9})));
  CHECK(config.unload->holds(config.unload->value_in({.la1 = 4})));
  CHECK(texts(config.eligible) == Words{"cc", "troff", "/opt/x"});
  CHECK(config.placement == Words{"monet", "vangogh"});
  CHECK(config.update_period.count() == 15);
}

void check_receive(const ReceiveConfig& config) {
  const RuleGroup& group = *config.group_for("bert");
  CHECK(
      (group.has("ALLUSERS") && group.has("LOCALACCT") && config.group_for("joshua")->has("NONE")));
  CHECK(config.group_for("other") == nullptr);
  CHECK(texts(group.not_users) == Words{"joe"});
  CHECK(texts(group.local_groups) == Words{"staff"});
  CHECK((group.times.at(0).start == 18 * 60 && group.times.at(1).end == 12 * 60 + 59));
  CHECK((group.total_load.at(0).max == 4.5 && group.total_load.at(2).min == 2000));
  CHECK(group.remote_load.at(0).max == 3);
  CHECK(texts(group.commands) == Words{"cc", "troff"});
  CHECK(texts(group.not_commands) == Words{"rm"});
}

}  // namespace

TEST_CASE("the paper's formats are read, however they are typed") {
  check_send(parse_send_config(kSend, "f"));
  check_receive(parse_receive_config(kReceive, "f"));
  Chance chance;
  for (int round = 0; round < 200; ++round) {
    check_send(parse_send_config(retyped(kSend, chance), "f"));
    check_receive(parse_receive_config(retyped(kReceive, chance), "f"));
  }
}

TEST_CASE("a file that is cut short anywhere is refused") {
  for (size_t size = 0; size + 1 < kReceive.size(); ++size) {
    REQUIRE_THROWS_AS(parse_receive_config(kReceive.substr(0, size), "f"), ConfigError);
  }
}

TEST_CASE("damage gives an error with a place, or a file that is still complete") {
  Chance chance;
  for (int round = 0; round < 2000; ++round) {
    try {
      for (const RuleGroup& group : parse_receive_config(chance.damaged(kReceive), "f").groups) {
        REQUIRE((group.has("NONE") || group.has("ALLCOMMANDS") || !group.commands.empty()));
      }
      const SendConfig send = parse_send_config(chance.damaged(kSend), "f");
      REQUIRE(send.update_period.count() > 0);
    } catch (const ConfigError& error) {
      REQUIRE_THAT(error.what(), Catch::StartsWith("f:"));
    }
  }
}

TEST_CASE("mistakes in a receive file") {
  const auto [rules, error] = GENERATE(table<std::string, std::string>({
      {"ALLTIMES\nALLCOMMANDS", "f:2: this group needs either USER or ALLUSERS"},
      {"ALLUSERS\nALLCOMMANDS", "f:2: this group needs either TIME or ALLTIMES"},
      {"ALLUSERS\nUSER joe", "f:3: ALLUSERS contradicts USER"},
      {"NONE\nMACHINE A", "f:4: the machine 'a' is named twice"},
      {"NOTUSER joe,ann", "f:3: 'joe,ann': separate words with blanks"},
      {"NOTUSER \u201Cjoe\u201D", "use no quotes"},
      {"user ann NotUser joe", "f:3: NotUser must begin a line of its own"},
      {"USER ann NOTUSER joe", "f:3: NOTUSER must begin a line of its own"},
      {"USER ann // not joe", "f:3: a comment begins with #"},
      {"NOTCOMMAND python*", "f:3: 'python*': NOTCOMMAND takes whole names"},
      {"NOTCOMMAND /usr/games/", "nothing stands for a group, a folder"},
      {"NOTUSER @students", "nothing stands for a group"},
      {"NOTCOMMAND sort -R", "f:3: '-R': NOTCOMMAND takes names, and no options"},
      {"ALLTIME", "f:3: 'ALLTIME' is not a rule; did you mean ALLTIMES?"},
      {"UESR ann", "did you mean USER?"},
      {"USER", "f:3: USER needs at least one value"},
      {"ALLUSERS joe", "f:3: ALLUSERS stands alone"},
      {"TIME 0900-2400", "f:3: '0900-2400' is not of the form hhmm-hhmm"},
      {"TOTALLOAD LA1:*-*", "cannot both be *"},
      {"TOTALLOAD LA1:5-4", "min is above max"},
      {"TOTALLOAD LA1:nan-4", "must be numbers"},
      {"TOTALLOAD heat:1-2", "the load indices are LA1 nusers freemem"},
      {"REMOTELOAD LA1:1-2", "the only index of REMOTELOAD is ntasks"},
      {"NONE\nEND\nNONE", "f:5: there is text after END"},
  }));
  CHECK_THROWS_WITH(parse_receive_config("LBCONFIG RECEIVE\nMACHINE a\n" + rules + "\nEND\n", "f"),
                    Contains(error));
}

TEST_CASE("what cannot be seen is no part of a name") {
  const SendConfig config =
      parse_send_config("LBCONFIG SEND\n\uFEFFNOTUSER j\u200Boe\u3000ann\u202Fbob\nEND\n", "f");
  for (const char* name : {"joe", "ann", "bob"})
    CHECK(find_name(config.not_users, name) != nullptr);
}

TEST_CASE("mistakes in a send file") {
  const auto [body, error] = GENERATE(table<std::string, std::string>({
      {"COMMAND cc", "f:2: expected UNLOAD"},
      {"ELIGIBLE\nMACHINE a", "f:3: expected COMMAND"},
      {"UNLOAD\nELIGABLE", "did you mean ELIGIBLE?"},
      {"PLACEMENT\nMACHINE a NOTUSER joe", "f:3: NOTUSER must begin a line of its own"},
      {"ELIGIBLE\nELIGIBLE", "f:3: ELIGIBLE appears twice"},
      {"UNLOAD\nTOTALLOAD LA1:1-* busy:1-*", "f:3: UNLOAD takes a single range"},
      {"UPDATEPERIOD\n1.5", "f:3: UPDATEPERIOD needs one whole number of minutes"},
      {"SILENCE 1", "f:2: SILENCE needs one whole number of seconds, from 3"},
  }));
  CHECK_THROWS_WITH(parse_send_config("LBCONFIG SEND\n" + body + "\nEND\n", "f"), Contains(error));
  CHECK_THROWS_WITH(parse_send_config(kReceive, "f"), "f:1: expected LBCONFIG SEND");
}

TEST_CASE("a load comes back as it was reported") {
  const Load load{1.25, 3, 123456789012, 0.4, 0.13};
  wire::Message reply;
  reply.add("ALLx").lines = {load_line("a", load)};
  CHECK(read_loads(reply) == Loads{{"a", load}});
}
