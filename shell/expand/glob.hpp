#pragma once

#include <string_view>

#include "shell/state/fields.hpp"
#include "shell/state/locale.hpp"
#include "shell/state/options.hpp"

namespace lb::shell {

enum class Globbed { Paths, Nothing, NotAPattern };

// Adds the matching pathnames in collating order. `ignored` is the value of GLOBIGNORE.
Globbed glob(std::string_view pattern, const Options& options, Locale& locale, Fields& fields,
             std::string_view ignored = "");

// For an expansion that may take long: throws an interruption() after Ctrl-C at the prompt.
void heed_keyboard(const Options& options);

}  // namespace lb::shell
