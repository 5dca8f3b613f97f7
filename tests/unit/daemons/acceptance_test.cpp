#include "daemons/policy/acceptance.hpp"

#include <catch2/catch.hpp>

#include "fake_programs.hpp"

using namespace lb;
using namespace lb::daemons;
using Words = std::vector<std::string>;

namespace {

struct Receiver {
  // "ACPT", or the kind of refusal and the deciding rule.
  std::string answer(std::string rules, const Words& argv = {"/usr/bin/sort"},
                     const Words& environment = {}) const {
    if (rules.find("USER") == std::string::npos || rules.starts_with("NOTUSER"))
      rules += "\nALLUSERS";
    if (!rules.starts_with("TIME")) rules += "\nALLTIMES";
    if (!rules.starts_with("COMMAND")) rules += "\nALLCOMMANDS";
    const auto config =
        parse_receive_config("LBCONFIG RECEIVE\nMACHINE a\n" + rules + "\nEND", "f");
    const Decision decision = judge(config, now, {0, argv[0], argv, environment});
    if (!decision.refusal) return "ACPT";
    return std::string(wire::kRefusalNames[static_cast<int>(*decision.refusal)]) + ' ' +
           decision.rule;
  }

  Circumstances now{"a",
                    "joe",
                    "/home",
                    23 * 60,
                    Load{.la1 = 2, .freemem = 100},
                    [] { return 3; },
                    [](const std::string& name) {
                      return Account{name, name == "toor" ? 0U : 1000U};
                    },
                    [](const Account& /*account*/) { return Words{"staff"}; },
                    fake_program,
                    [](const std::string& path) { return path == "/usr/bin/xz"; }};
};

}  // namespace

TEST_CASE_METHOD(Receiver, "every rule, met and not met") {
  const auto [rules, expected] = GENERATE(table<std::string, std::string>({
      {"NONE", "hard NONE"},
      {"USER ann joe", "ACPT"},
      {"USER Joe", "hard USER"},
      {"NOTUSER ann", "ACPT"},
      {"USER joe\nNOTUSER joe", "hard NOTUSER"},
      {"TIME 2200-0600", "ACPT"},
      {"TIME 0100-0200 2300-2300", "ACPT"},
      {"TIME 2301-2259", "hard TIME"},
      {"LOCALGROUP wheel staff", "ACPT"},
      {"LOCALGROUP wheel", "hard LOCALGROUP"},
      {"TOTALLOAD LA1:*-2 freemem:100-*", "ACPT"},
      {"TOTALLOAD LA1:*-2 freemem:101-*", "soft TOTALLOAD"},
      {"REMOTELOAD ntasks:*-3", "ACPT"},
      {"REMOTELOAD ntasks:*-2", "soft REMOTELOAD"},
      {"COMMAND xz sort", "ACPT"},
      {"COMMAND xz", "hard COMMAND"},
      {"NOTCOMMAND xz", "ACPT"},
      {"COMMAND sort\nNOTCOMMAND /bin/sort", "hard NOTCOMMAND"},
      {"NOTCOMMAND sort\nREMOTELOAD ntasks:*-2", "hard NOTCOMMAND"},
  }));
  CAPTURE(rules);
  CHECK(answer(rules) == expected);
}

TEST_CASE_METHOD(Receiver, "what is not known to be allowed is refused") {
  now.find_account = [](const std::string& /*name*/) { return std::nullopt; };
  CHECK(answer("LOCALACCT") == "hard LOCALACCT");
  now.load.reset();
  CHECK(answer("TOTALLOAD LA1:0-*") == "soft TOTALLOAD");
  now.user = "root";
  CHECK(answer("ALLUSERS") == "hard ALLUSERS");
  CHECK(answer("ALLUSERS\nUSER root") == "ACPT");
  CHECK(judge({}, now, {}).refusal == wire::Refusal::kHard);
}

TEST_CASE_METHOD(Receiver, "root under another name is still root") {
  now.user = "toor";
  CHECK(answer("ALLUSERS") == "hard ALLUSERS");
  CHECK(answer("USER toor") == "ACPT");
}

TEST_CASE_METHOD(Receiver, "a listed command is the receiver's own file under its own name") {
  CHECK(answer("COMMAND sort", {"/bin/sort"}) == "ACPT");
  CHECK(answer("COMMAND sort", {"./sort"}) == "hard COMMAND");
  CHECK(answer("COMMAND xz", {"/usr/bin/unxz"}) == "hard COMMAND");
  CHECK(answer("NOTCOMMAND sort", {"/home/link"}) == "hard NOTCOMMAND");
  CHECK(answer("NOTCOMMAND sort", {"link"}, {"PATH=/opt:/home"}) == "hard NOTCOMMAND");
  CHECK(answer("NOTCOMMAND sort", {"/absent/link"}, {"PATH=/home"}) == "hard NOTCOMMAND");
}

TEST_CASE_METHOD(Receiver, "and may not be made to start another") {
  CHECK(answer("COMMAND sort", {"sort", "--check"}) == "ACPT");
  CHECK(answer("COMMAND sort", {"sort", "--co=sh"}) == "hard COMMAND");
  CHECK(answer("COMMAND sort", {"sort"}, {"LD_PRELOAD=x"}) == "hard COMMAND");
  CHECK(answer("COMMAND cc", {"cc", "-c", "-Wl,-Bstatic"}) == "ACPT");
  CHECK(answer("COMMAND cc", {"cc", "-Wl,-Bsymbolic,-z,now", "-fuse-ld=gold"}) == "ACPT");
  CHECK(answer("COMMAND sort", {"sort"}, {"PYTHONPATH=x"}) == "ACPT");
  CHECK(answer("COMMAND xz", {"xz"}, {"PYTHONPATH=x"}) == "hard COMMAND");
  CHECK(answer("COMMAND sort", {"sort"}, {"LIBRARY_PATH=x"}) == "ACPT");
  for (const std::string path : {"x", "", "/usr/lib:", "/usr/lib::/usr/x", "/usr/../tmp"})
    CHECK(answer("COMMAND cc", {"cc"}, {"LIBRARY_PATH=" + path}) == "hard COMMAND");
  CHECK(answer("COMMAND cc", {"cc"}, {"LIBRARY_PATH=/usr/lib:/usr/local/lib"}) == "ACPT");
  for (const char* option : {"--pref=.", "--for-linker=-plugin", "-fuse-ld=a/../b", "-wrapper",
                             "-B.", "-fplugin=x", "-Wl,-plugin,x", "@more"}) {
    CHECK(answer("COMMAND cc", {"cc", option}) == "hard COMMAND");
  }
}
