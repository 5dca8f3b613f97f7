#include "shell/start/bash_scripts.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::shell {

void follow_first_line(Shell& shell, std::string_view line) {
  const auto names_bash = [](std::string_view word) { return base_name(word) == "bash"; };
  Options& options = shell.options;
  if (options.posix || !line.starts_with("#!") ||
      std::ranges::none_of(split_words(line.substr(2), " \t"), names_bash))
    return;

  options.as_bash = options.globskipdots = options.tilde_after_equals = true;
  options.inherit_errexit = false;
  // Such scripts ask whether they have the features that they need.
  shell.assign("BASH_VERSION", "5.2.0(1)-lbsh");
  Array& parts = shell.variables.change_array(shell.symbols.intern("BASH_VERSINFO"), true);
  for (const char* part : {"5", "2", "0", "1", "lbsh"}) parts.at(parts.end_index()).set(part);
}

}  // namespace lb::shell
