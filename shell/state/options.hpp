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
  bool hashall = false;
  bool histexpand = false;
  bool ignoreeof = false;
  bool monitor = false;
  bool noclobber = false;
  bool noexec = false;
  bool noglob = false;
  bool nolog = false;
  bool notify = false;
  bool nounset = false;
  bool pipefail = false;
  bool verbose = false;
  bool vi = false;
  bool xtrace = false;

  // Those of `shopt`.
  bool dotglob = false;
  bool failglob = false;
  bool globstar = false;
  bool nullglob = false;

  // Fixed when the shell starts.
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
// Both throw if there is no such option.
void set_option(Options& options, char letter, bool on);
void set_option(Options& options, std::string_view name, bool on);

}  // namespace lb::shell
