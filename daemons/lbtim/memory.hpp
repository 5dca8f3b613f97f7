#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/policy/costs.hpp"

namespace lb::daemons {

// Keeps what a table has learnt on the disk.
class Memory {
 public:
  // Loads the table.
  Memory(const Daemon& daemon, CostTable& table);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  void on_change();

 private:
  void save();

  const Daemon& daemon_;
  CostTable& table_;
  std::string path_;
  bool changed_ = false;
  bool pausing_ = false;
  bool failed_ = false;
  Timer pause_;
};

}  // namespace lb::daemons
