#include "daemons/lbc/remote_shell.hpp"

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

void RemoteShell::study(const std::vector<std::string>& logins) {
  const auto words = split_words(roster_.rsh, " \t");
  if (words.empty() || base_name(words[0]) != "ssh") return;
  std::vector<std::string> unknown = logins;
  std::erase_if(unknown, [&](const std::string& login) { return settings_.contains(login); });
  std::vector<Errand> errands;
  for (const std::string& login : unknown) errands.push_back({with({"-G", login})});
  auto login = unknown.begin();
  for (const Outcome& outcome : run_errands(errands, std::chrono::seconds(20)))
    settings_[*login++] = outcome.status == 0 ? outcome.output : "";
}

// Only what would get in the way is overridden: a terminal would echo the keys, and forwarded
// ports may be taken by the user's own session.
std::vector<std::string> RemoteShell::command(const std::string& login,
                                              const std::vector<std::string>& words) const {
  std::vector<std::string> arguments;
  if (!real_host(login).empty()) {
    arguments = {"-T", "-x", "-oRemoteCommand=none", "-oClearAllForwardings=yes"};
    if (setting(login, "connecttimeout") == "none") arguments.emplace_back("-oConnectTimeout=15");
  }
  arguments.insert(arguments.end(), {login, shell_line(words)});
  return with(arguments);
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
  for (const std::string_view line : split_words(found->second, "\n")) {
    const auto words = split_words(line, " ");
    if (words.size() == 2 && words[0] == name) return std::string(words[1]);
  }
  return "";
}

}  // namespace lb::daemons
