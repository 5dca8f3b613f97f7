#include "daemons/lbc/agent/host_agent.hpp"

#include <filesystem>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/common/site_folders.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/enquiry.hpp"
#include "daemons/lbc/agent/host_joining.hpp"
#include "daemons/lbc/agent/rule_copies.hpp"
#include "remote/files/notes.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using Orders = wire::Message;

Components chosen(const Orders& orders, const Components& otherwise) {
  const wire::Section* parts = orders.find("PART");
  return parts != nullptr && parts->head.size() > 0 ? parts->head.words_from(0) : otherwise;
}

void install(const MachineDir& dir, const Orders& orders) {
  for (const std::string& folder : {dir.pool(), dir.folder(), remote::Notes::folder_of(dir)})
    secure_folder(folder);
  for (const wire::Line& line : orders.lines("FILE")) {
    const std::string path = dir.pool_file(line.word(0));
    if (read_file(path) != line.word(1)) install_file(path, line.word(1));
  }
}

void start_with(const MachineDir& dir, const Components& names, const std::string& file) {
  const bool lbsm_is_new = contains(names, "lbsm") && !running_daemon(dir, "lbsm");
  start_components(dir, names, file);
  // These go by the file that lbsm has just read.
  if (lbsm_is_new) reload_components(dir, {"lbnet", "lblim"});
}

void start(const MachineDir& dir, const Orders& orders) {
  start_with(dir, chosen(orders, load_lbrc(dir).components), orders.value("CONF"));
}

void stop(const MachineDir& dir, const Orders& orders) {
  retire_components(dir, chosen(orders, all_components()));
}

void restart(const MachineDir& dir, const Orders& orders) {
  for (const std::string& name : chosen(orders, load_lbrc(dir).components)) {
    stop_components(dir, {name});
    start_with(dir, {name}, orders.value("CONF"));
  }
}

// The send file is one, whichever of its three readers is named.
Components to_reload(const Orders& orders) {
  Components names = chosen(orders, all_components());
  if (!contains(names, "lbsm")) return names;
  for (const char* reader : {"lblim", "lbnet"}) {
    if (!contains(names, reader)) names.emplace_back(reader);
  }
  return names;
}

void check_step(const MachineDir& dir, const Orders& orders, wire::Message& reply) {
  const Components names = to_reload(orders);
  for (const std::string& problem : file_problems(dir, names)) reply.section("FLAW").add(problem);
  if (std::ranges::none_of(names, [&](const auto& name) { return is_running(dir, name); }))
    reply.add("DEAD");
  for (const std::string& doubt : file_doubts(dir)) reply.section("NOTE").add(doubt);
}

void refresh_hints(const MachineDir& dir, const Orders& /*orders*/) {
  wire::Message order({wire::kUser, dir.machine()}, {wire::kSendManager, dir.machine()});
  order.add("HINT");
  enquire(dir.socket("lbsm"), order);
}

void drain(const MachineDir& dir, const Orders& /*orders*/) {
  if (dir.is_site()) make_site_folders(dir, "lbrm");
  install_file(drain_marker(dir), "");
}

void resume(const MachineDir& dir, const Orders& /*orders*/) {
  if (::unlink(drain_marker(dir).c_str()) != 0 && errno != ENOENT) throw_errno(drain_marker(dir));
}

constexpr std::pair<std::string_view, void (*)(const MachineDir&, const Orders&)> kSteps[] = {
    {"start", start},         {"stop", stop},   {"restart", restart},
    {"hints", refresh_hints}, {"drain", drain}, {"resume", resume}};

// Tasks run only for the owner's name, so under another account every one would be refused.
void check_account(const Orders& orders) {
  const std::string here = user_name(::geteuid());
  if (orders.find("USER") != nullptr && orders.value("USER") != here) {
    throw std::runtime_error("the account there is " + in_quotes(here) + ", and must be " +
                             in_quotes(orders.value("USER")) + " as here");
  }
}

}  // namespace

void secure_folder(const std::string& path) {
  std::filesystem::create_directories(parent_path(path));
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw_errno(path);
  const auto status = status_of(path);
  if (!status || !S_ISDIR(status->st_mode)) throw std::runtime_error(path + " is not a folder");
  if (status->st_uid != ::geteuid()) throw std::runtime_error(path + " belongs to another user");
  if ((status->st_mode & S_ISVTX) != 0 && !list_directory(path).empty())
    throw std::runtime_error(path + " is a public folder; use one inside it");
  if ((status->st_mode & 022) != 0 && ::chmod(path.c_str(), status->st_mode & 0755) != 0)
    throw_errno(path);
}

void link_host(const MachineDir& dir) {
  const std::string link = remote::host_link(dir.pool());
  if (read_link(link) != dir.machine()) ::unlink(link.c_str());
  if (::symlink(dir.machine().c_str(), link.c_str()) != 0 && errno != EEXIST) throw_errno(link);
}

wire::Message run_host_step(const MachineDir& dir, const std::string& step, const Orders& orders) {
  check_account(orders);
  if (orders.find("FILE") != nullptr) install(dir, orders);
  if (orders.find("HINT") != nullptr) refresh_hints(dir, orders);
  wire::Message reply = orders.reply();
  adopt_rules(dir, orders, reply);
  // Without a file that could not be copied, laxer rules might hold here.
  if (step != "check" && !reply.lines("FLAW").empty())
    throw std::runtime_error(reply.lines("FLAW")[0].word(0));
  const auto* plain = std::ranges::find(kSteps, step, [](const auto& each) { return each.first; });
  if (plain != std::end(kSteps)) {
    plain->second(dir, orders);
  } else if (step == "check") {
    check_step(dir, orders, reply);
  } else if (step == "reload") {
    reload_where_sound(dir, to_reload(orders), reply);
  } else if (step == "up") {
    up_step(dir, orders, reply);
  } else if (step == "listen") {
    listen_step(dir, orders, reply);
  } else if (step == "meet") {
    meet_step(dir, orders, reply);
  } else if (step == "down") {
    down_step(dir);
  } else {
    throw std::runtime_error("there is no step " + in_quotes(step));
  }
  return reply;
}

}  // namespace lb::daemons
