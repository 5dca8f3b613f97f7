#include "daemons/lbtim/memory.hpp"

#include <cstdio>
#include <system_error>
#include <utility>

#include "base/io.hpp"
#include "daemons/config/guarded_files.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {

constexpr int kFormat = 1;
constexpr Milliseconds kPauseBetweenSaves{2000};

Memory::Memory(const Daemon& daemon, CostTable& table)
    : daemon_(daemon),
      table_(table),
      path_(daemon.dir().state_file("lbtim") + "/costs"),
      pause_(daemon.loop) {
  const auto text = read_file(path_);
  if (!text) return;
  try {
    const wire::Message stored = wire::decode(*text);
    if (stored.require("COST").head.number<int>(0) != kFormat)
      throw wire::Error("it is of a later release");
    table_ = CostTable::read(stored);
  } catch (const wire::Error& error) {
    const std::string aside = path_ + ".unread";
    log_warning(path_ + ": " + error.what() + "; starting afresh, and keeping it as " + aside);
    if (std::rename(path_.c_str(), aside.c_str()) != 0) throw_errno(aside);
  }
}

Memory::~Memory() {
  if (changed_) save();
}

void Memory::on_change() {
  changed_ = true;
  if (!pausing_) save();
}

void Memory::save() {
  pausing_ = std::exchange(changed_, false);
  if (!pausing_) return;
  pause_.after(kPauseBetweenSaves, [this] { save(); });
  const wire::Address self(wire::kTaskManager, daemon_.machine());
  wire::Message stored(self, self);
  stored.add("COST", kFormat);
  table_.write_learnt(stored);
  try {
    install_folder(daemon_.dir().state_file("lbtim"), 0700);
    install_file(path_, wire::encode(stored));
    failed_ = false;
  } catch (const std::system_error& error) {
    changed_ = true;
    if (!std::exchange(failed_, true)) log_warning(error.what());
  }
}

}  // namespace lb::daemons
