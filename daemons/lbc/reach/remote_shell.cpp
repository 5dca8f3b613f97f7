#include "daemons/lbc/reach/remote_shell.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::daemons {
namespace {

// Each is on one line and has no '!', since the login shell that passes it on may be csh.
constexpr std::string_view kFind =
    R"(lbc=$0; test -x "$lbc" || lbc=$(command -v lbc) || )"
    R"({ echo "the programs are missing there: no $0, and no lbc in PATH" >&2; exit 1; }; )";
constexpr std::string_view kCheck =
    R"(for name in lbc lbnet lblim lbtim lbrm lbsm; do program=$(readlink -f "$lbc"); )"
    R"(program=${program%/*}/$name; test -x "$program" || )"
    R"({ echo "$program is missing there" >&2; exit 1; }; )"
    R"(version=$("$program" --version </dev/null) || )"
    R"({ echo "$program does not run there" >&2; exit 1; }; )"
    R"(test "$version" = "$name )" LBSH_VERSION R"(" || )"
    R"({ echo "its programs are of another version: $version there, )" LBSH_VERSION
    R"( here" >&2; exit 1; }; done; )";

constexpr int kStatusOfSsh = 255;  // for its own failures
// A jump host's sshd begins to drop connections when ten are logging in (MaxStartups).
constexpr size_t kMostJumpsAtOnce = 8;
constexpr std::chrono::minutes kTimeToAnswer{5};
// With any other value, lbc would not run there or not get its orders. An ssh that is too old for
// one does not list it, and would refuse it.
constexpr std::pair<std::string_view, std::string_view> kNeeded[] = {
    {"sessiontype", "default"}, {"stdinnull", "no"}, {"forkafterauthentication", "no"}};

bool is_turned_away(const Outcome& outcome) {
  return outcome.status == kStatusOfSsh &&
         (outcome.errors.find("Permission denied") != std::string::npos ||
          outcome.errors.find("Host key verification") != std::string::npos);
}

bool can_ask_user() {
  const Fd terminal(::open("/dev/tty", O_RDONLY | O_CLOEXEC));
  return terminal && ::tcgetpgrp(terminal.get()) == ::getpgrp();
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "'" : " '";
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

std::vector<std::string> far_lbc(const std::vector<std::string>& arguments, bool checked) {
  const std::string script =
      std::string(kFind).append(checked ? kCheck : "").append(R"(exec "$lbc" "$@")");
  std::vector<std::string> words = {"/bin/sh", "-c", script, sibling_program("lbc")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

// Several that ask for a password or about a host key at once would garble the terminal. So none
// may ask at first, and those that needed to then take turns.
std::vector<Outcome> RemoteShell::run(const std::vector<Visit>& visits,
                                      std::chrono::seconds limit) {
  study(visits);
  const bool has_terminal = can_ask_user();
  std::vector<Errand> errands;
  size_t at_once = SIZE_MAX;
  for (const Visit& visit : visits) {
    errands.push_back(errand_for(visit, !has_terminal));
    if (!setting(visit.login, "proxyjump").empty() || !setting(visit.login, "proxycommand").empty())
      at_once = kMostJumpsAtOnce;
  }
  std::vector<Outcome> outcomes = run_errands(errands, limit, at_once);
  for (size_t i = 0; i < visits.size(); ++i) {
    Outcome& outcome = outcomes[i];
    if (has_terminal && is_turned_away(outcome) && setting(visits[i].login, "batchmode") == "no")
      outcome = run_errands({errand_for(visits[i], true)}, limit + kTimeToAnswer)[0];
    if (outcome.status != kStatusOfSsh) continue;
    outcome.errors =
        (is_turned_away(outcome) ? "cannot log in: " : "unreachable: ") + outcome.complaint();
  }
  return outcomes;
}

void RemoteShell::study(const std::vector<Visit>& visits) {
  const auto words = split_words(roster_.rsh, " \t");
  if (words.empty() || base_name(words[0]) != "ssh") return;
  std::vector<std::string> unknown;
  std::vector<Errand> errands;
  for (const Visit& visit : visits) {
    if (settings_.contains(visit.login)) continue;
    unknown.push_back(visit.login);
    errands.push_back({with({"-G", visit.login})});
  }
  auto login = unknown.begin();
  for (const Outcome& outcome : run_errands(errands, std::chrono::seconds(20)))
    settings_[*login++] = outcome.status == 0 ? outcome.output : "";
}

// Only what would get in the way is overridden: a terminal would echo the keys, forwarded ports
// may be taken by the user's own session, and the host has no need of the user's agent.
Errand RemoteShell::errand_for(const Visit& visit, bool may_ask) const {
  const std::string& login = visit.login;
  std::vector<std::string> arguments;
  if (!real_host(login).empty()) {
    arguments = {"-T", "-x", "-a", "-oRemoteCommand=none", "-oClearAllForwardings=yes"};
    if (setting(login, "connecttimeout") == "none") arguments.emplace_back("-oConnectTimeout=15");
    if (!may_ask) arguments.emplace_back("-oBatchMode=yes");
  }
  for (const auto& [name, value] : kNeeded) {
    if (!setting(login, name).empty())
      arguments.push_back("-o" + std::string(name) + '=' + std::string(value));
  }
  arguments.insert(arguments.end(), {login, shell_line(visit.errand.argv)});
  return {with(arguments), visit.errand.input};
}

std::string RemoteShell::real_host(const std::string& login) const {
  return setting(login, "hostname");
}

// The remote shell's command is the user's own shell text, and may name a relative path.
std::vector<std::string> RemoteShell::with(const std::vector<std::string>& arguments) const {
  std::vector<std::string> argv = {
      "/bin/sh", "-c",
      "cd " + shell_line({roster_.rsh_directory}) + " 2>/dev/null; " + roster_.rsh + " \"$@\"",
      "lbc"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return argv;
}

std::string RemoteShell::setting(const std::string& login, std::string_view name) const {
  const auto found = settings_.find(login);
  if (found == settings_.end()) return "";
  const std::string text = '\n' + found->second;
  const size_t line = text.find('\n' + std::string(name) + ' ');
  if (line == std::string::npos) return "";
  const size_t start = line + name.size() + 2;
  return text.substr(start, text.find('\n', start) - start);
}

}  // namespace lb::daemons
