#pragma once

namespace lb::daemons {

// Of one CPU, by a millisecond of integer work, in rounds per nanosecond of CPU time. Neither load
// nor a quota lowers it.
double measure_speed();

}  // namespace lb::daemons
