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

}  // namespace lb::shell
