#pragma once

#include "daemons/config/local_names.hpp"
#include "remote/wire/request.hpp"

namespace lb::daemons {

// A variable or option that is known to make a listed command load or start other code.
std::optional<std::string> way_to_other_program(const wire::TaskRequest& task,
                                                const Program& program, bool is_script);

}  // namespace lb::daemons
