#pragma once

#include <string_view>

#include "shell/state/fields.hpp"
#include "shell/state/locale.hpp"

namespace lb::shell {

// Adds the matching pathnames in collating order. False if there are none, or if the pattern has
// no wildcard after all.
bool glob(std::string_view pattern, Locale& locale, Fields& fields);

}  // namespace lb::shell
