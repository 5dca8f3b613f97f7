#pragma once

#include <span>
#include <string>
#include <string_view>

#include "parser/context.hpp"

namespace lb::shell {

struct Options : parser::Dialect {
  bool allexport = false;
  bool emacs = false;
  bool errexit = false;
  bool errtrace = false;
  bool forkall = false;
  bool functrace = false;
  bool hashall = false;
  bool histexpand = false;
  bool history = true;
  bool ignoreeof = false;
  bool monitor = false;
  bool noclobber = false;
  bool noexec = false;
  bool noglob = false;
  bool nolog = false;
  bool notify = false;
  bool nounset = false;
  bool physical = false;
  bool pipefail = false;
  bool verbose = false;
  bool vi = false;
  bool xtrace = false;

  // Those of `shopt`.
  bool dotglob = false;
  bool failglob = false;
  bool globskipdots = false;
  bool globstar = false;
  bool inherit_errexit = true;
  bool lastpipe = false;
  bool nocaseglob = false;
  bool nocasematch = false;
  bool xpg_echo = false;
  bool nullglob = false;

  // Fixed when the shell starts.
  bool as_bash = false;  // the script asks for bash, so bash's way holds where POSIX has another
  bool interactive = false;
  bool login = false;
  bool from_string = false;
  bool from_stdin = false;

  // The value of $-.
  std::string letters() const;
};

struct Option {
  std::string_view name;
  char letter;  // 0 if it has none
  bool Options::*flag;
};

// Those that `set` can change.
std::span<const Option> all_options();
// Those of `shopt`. One without a flag is how lbsh always behaves.
std::span<const Option> all_shell_options();
// Both throw if there is no such option.
void set_option(Options& options, char letter, bool on);
void set_option(Options& options, std::string_view name, bool on);

}  // namespace lb::shell
