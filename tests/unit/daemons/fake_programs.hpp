#pragma once

#include <map>

#include "daemons/config/local_names.hpp"

// A machine with sort under two paths, a copy of it, and xz, which is also unxz.
inline std::optional<lb::daemons::Program> fake_program(const std::string& name) {
  const lb::daemons::Program sort{"/usr/bin/sort", "sort", 1, 1};
  const lb::daemons::Program xz{"/usr/bin/xz", "xz", 1, 2};
  const std::map<std::string, lb::daemons::Program> programs = {
      {"sort", sort},
      {"/usr/bin/sort", sort},
      {"/bin/sort", sort},
      {"/home/link", sort},
      {"/home/./sort", {"/home/./sort", "sort", 1, 9}},
      {"xz", xz},
      {"/usr/bin/xz", xz},
      {"/usr/bin/unxz", xz},
      {"cc", {"/usr/bin/cc", "gcc-12", 1, 3}}};
  const auto found = programs.find(name);
  return found != programs.end() ? std::optional(found->second) : std::nullopt;
}
