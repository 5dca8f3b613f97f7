// Which changes of a load are worth a message.
#pragma once

#include <cmath>

#include "daemons/config/load.hpp"

namespace lb::daemons {

// Below this part of its CPUs, a machine is only running its daemons.
constexpr double kIdleNoise = 0.05;

inline bool is_at_work(const Load& load) {
  return load.busy > kIdleNoise * std::min(load.ncpus, 4.0);
}

// A small change counts only once in a while, which is when `in_detail` is true.
inline bool is_news(const Load& told, const Load& now, bool in_detail) {
  const auto moved = [&](double Load::*index, double least) {
    return std::abs(now.*index - told.*index) > least;
  };
  const double busy_step = std::min(in_detail ? kIdleNoise * now.ncpus : 0.15 * now.ncpus, 0.7);
  return moved(&Load::busy, busy_step) || moved(&Load::freemem, 0.1 * told.freemem) ||
         moved(&Load::queued, 0) || moved(&Load::ncpus, 0) || moved(&Load::nusers, 0) ||
         moved(&Load::speed, 0.1 * told.speed) ||
         (in_detail && moved(&Load::la1, std::max(1.0, 0.5 * told.la1)));
}

}  // namespace lb::daemons
