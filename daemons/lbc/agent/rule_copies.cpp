#include "daemons/lbc/agent/rule_copies.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/config/roster.hpp"

namespace lb::daemons {
namespace {

void put(const std::string& path, const std::optional<std::string>& contents) {
  if (contents) return install_file(path, *contents);
  ::unlink(path.c_str());
}

}  // namespace

// Only the host that made the pool has every machine's files, and so can say that one is gone.
void offer_rules(const remote::MachineDir& dir, wire::Message& orders) {
  if (is_absent(dir.pool_file(kAuthorityKey))) return;
  wire::Section& rules = orders.add("RULE");
  for (const std::string_view file : {kSendFile, kReceiveFile, kTaskFile, kLbrcFile}) {
    for (const std::string& name : {std::string(file), path_from(dir.machine(), file)}) {
      if (name == kLbrcFile) continue;  // it may be meant for this host alone
      const std::string path = dir.pool_file(name);
      try {
        is_absent(path) ? rules.add(name) : rules.add(name, read_guarded_file(path));
      } catch (const ConfigError& error) {
        // A file that others could have written must not arrive elsewhere as a sound one.
        rules.add(name, "", error.what());
      }
    }
  }
}

// Beside each copy lies a hidden second one, which tells whether the first has been edited.
void adopt_rules(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply) {
  std::string own;  // the pool's file comes first; if that is the host's own, nothing may hide it
  for (const wire::Line& line : orders.lines("RULE")) {
    const std::string path = dir.pool_file(line.word(0));
    const std::string twin = parent_path(path) + "/." + std::string(base_name(path)) + ".copied";
    const auto wanted = line.size() > 1 ? std::optional(line.word(1)) : std::nullopt;
    const auto present = read_file(path);
    const bool is_copy = is_absent(path) || (present && present == read_file(twin));
    if (line.size() > 2) {
      if (is_copy) reply.section("FLAW").add(line.word(2));
      continue;
    }
    if (present == wanted) continue;
    if (!is_copy) own = path;
    if (is_copy && (!wanted || base_name(own) != base_name(path))) {
      put(path, wanted);
      put(twin, wanted);
    } else if (wanted) {
      reply.section("NOTE").add(
          "it goes by its own " + own +
          ", which differs from the one here; delete it there to follow this one");
    }
  }
}

}  // namespace lb::daemons
