#pragma once

#include <functional>

namespace CLI {
class App;
}

namespace lb::daemons {

// Adds `lbc sim`. When it is given, it sets `action`, which may throw.
void add_sim_command(CLI::App& parent, const bool& as_json, std::function<int()>& action);

}  // namespace lb::daemons
