// Load indices, and the ranges that the config files set on them.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "daemons/config/config_text.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

struct Load {
  double la1 = 0;
  double nusers = 0;
  double freemem = 0;  // KiB
  double ncpus = 1;    // usable ones, which a quota can make a fraction
  double busy = 0;     // how many of them are in use
  double idle = 0;
  double speed = 1;      // of one CPU
  double pressure = 0;   // the percentage of the time in which some task waits for a CPU
  double queued = 0;     // 1 if background jobs of its own are waiting
  bool guessed = false;  // these are not the machine's own, but the mean of a large pool

  bool operator==(const Load&) const = default;
};

using Loads = std::map<std::string, Load>;

struct LoadRange {
  std::string index;
  double min = 0;
  double max = 0;
  std::string text;  // as written
  Place place;

  bool holds(double value) const { return value >= min && value <= max; }
  // For a range of TOTALLOAD.
  double value_in(const Load& load) const;
};

// The line's values, each "index:min-max". Throws ConfigError.
std::vector<LoadRange> total_load_ranges(const ConfigLine& line);
std::vector<LoadRange> remote_load_ranges(const ConfigLine& line);

// Each with a blank before it.
std::string load_index_names();
// From "INDEX=VALUE" for an index of TOTALLOAD. False if it is not of that form.
bool set_load_index(Load& load, std::string_view setting);

// Each index lies that part of the way from `from` to `to`.
Load blend(Load from, const Load& to, double part);

// "MACHINE INDEX:VALUE ...", as lblim reports it.
wire::Line load_line(const std::string& machine, const Load& load, int decimals = 2);
// These throw wire::Error.
Load read_load(const wire::Line& line);
// From whichever of LOCL, MACH and ALLx the reply has. The machines of REST get the load of MEAN.
Loads read_loads(const wire::Message& reply);

}  // namespace lb::daemons
