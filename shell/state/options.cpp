#include "shell/state/options.hpp"

#include <algorithm>

#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

constexpr Option kOptions[] = {
    {"allexport", 'a', &Options::allexport}, {"braceexpand", 0, &Options::braceexpand},
    {"emacs", 0, &Options::emacs},           {"errexit", 'e', &Options::errexit},
    {"errtrace", 'E', &Options::errtrace},   {"forkall", 0, &Options::forkall},
    {"hashall", 'h', &Options::hashall},     {"histexpand", 'H', &Options::histexpand},
    {"ignoreeof", 0, &Options::ignoreeof},   {"monitor", 'm', &Options::monitor},
    {"noclobber", 'C', &Options::noclobber}, {"noexec", 'n', &Options::noexec},
    {"noglob", 'f', &Options::noglob},       {"nolog", 0, &Options::nolog},
    {"notify", 'b', &Options::notify},       {"nounset", 'u', &Options::nounset},
    {"pipefail", 0, &Options::pipefail},     {"posix", 0, &Options::posix},
    {"verbose", 'v', &Options::verbose},     {"vi", 0, &Options::vi},
    {"xtrace", 'x', &Options::xtrace},
};

}  // namespace

std::span<const Option> all_options() { return kOptions; }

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
