#include "shell/state/options.hpp"

#include <algorithm>

#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

constexpr Option kOptions[] = {
    {"allexport", 'a', &Options::allexport},
    {"braceexpand", 0, &Options::braceexpand},
    {"emacs", 0, &Options::emacs},
    {"errexit", 'e', &Options::errexit},
    {"errtrace", 'E', &Options::errtrace},
    {"forkall", 0, &Options::forkall},
    {"functrace", 'T', &Options::functrace},
    {"hashall", 'h', &Options::hashall},
    {"histexpand", 'H', &Options::histexpand},
    {"history", 0, &Options::history},
    {"ignoreeof", 0, &Options::ignoreeof},
    {"monitor", 'm', &Options::monitor},
    {"noclobber", 'C', &Options::noclobber},
    {"noexec", 'n', &Options::noexec},
    {"noglob", 'f', &Options::noglob},
    {"nolog", 0, &Options::nolog},
    {"notify", 'b', &Options::notify},
    {"nounset", 'u', &Options::nounset},
    {"physical", 'P', &Options::physical},
    {"pipefail", 0, &Options::pipefail},
    {"posix", 0, &Options::posix},
    {"verbose", 'v', &Options::verbose},
    {"vi", 0, &Options::vi},
    {"xtrace", 'x', &Options::xtrace},
};

constexpr Option kShellOptions[] = {
    {"checkwinsize", 0, nullptr},
    {"cmdhist", 0, nullptr},
    {"dotglob", 0, &Options::dotglob},
    {"expand_aliases", 0, nullptr},
    {"extglob", 0, &Options::extglob},
    {"failglob", 0, &Options::failglob},
    {"globskipdots", 0, &Options::globskipdots},
    {"globstar", 0, &Options::globstar},
    {"histappend", 0, nullptr},
    {"inherit_errexit", 0, &Options::inherit_errexit},
    {"interactive_comments", 0, nullptr},
    {"lastpipe", 0, &Options::lastpipe},
    {"lithist", 0, nullptr},
    {"login_shell", 0, &Options::login},
    {"nocaseglob", 0, &Options::nocaseglob},
    {"nocasematch", 0, &Options::nocasematch},
    {"nullglob", 0, &Options::nullglob},
    {"progcomp", 0, nullptr},
    {"promptvars", 0, nullptr},
    {"sourcepath", 0, nullptr},
    {"xpg_echo", 0, &Options::xpg_echo},
};

}  // namespace

std::span<const Option> all_options() { return kOptions; }
std::span<const Option> all_shell_options() { return kShellOptions; }

std::string Options::letters() const {
  std::string letters;
  for (const Option& option : kOptions) {
    if (option.letter && this->*option.flag) letters += option.letter;
  }
  if (interactive) letters += 'i';
  if (from_string) letters += 'c';
  if (from_stdin) letters += 's';
  return letters;
}

void set_option(Options& options, char letter, bool on) {
  if (letter == 'B') return set_option(options, "braceexpand", on);  // which $- leaves out
  const Option* option = std::ranges::find(kOptions, letter, &Option::letter);
  if (option == std::end(kOptions)) {
    throw Error{std::string{on ? '-' : '+', letter} + ": unknown option", kMisuse};
  }
  options.*option->flag = on;
}

void set_option(Options& options, std::string_view name, bool on) {
  const Option* option = std::ranges::find(kOptions, name, &Option::name);
  if (option == std::end(kOptions))
    throw Error{std::string(name) + ": unknown option name", kMisuse};
  if (on && (name == "vi" || name == "emacs")) options.vi = options.emacs = false;
  options.*option->flag = on;
}

}  // namespace lb::shell
