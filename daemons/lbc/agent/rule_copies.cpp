#include "daemons/lbc/agent/rule_copies.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/lbrc.hpp"

namespace lb::daemons {
namespace {

void put(const std::string& path, const std::optional<std::string>& contents) {
  if (contents) return install_file(path, *contents);
  ::unlink(path.c_str());
}

}  // namespace

void offer_rules(const remote::MachineDir& dir, wire::Message& orders) {
  wire::Section& rules = orders.add("RULE");
  for (const std::string_view file : {kSendFile, kReceiveFile, kTaskFile, kLbrcFile}) {
    for (const std::string& name : {std::string(file), path_from(dir.machine(), file)}) {
      const std::string path = dir.pool_file(name);
      try {
        is_absent(path) ? rules.add(name) : rules.add(name, read_guarded_file(path));
      } catch (const ConfigError&) {
        // A file that others could have written must not arrive elsewhere as a sound one.
      }
    }
  }
}

// Beside each copy lies a hidden second one, which tells whether the first has been edited.
void adopt_rules(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply) {
  for (const wire::Line& line : orders.lines("RULE")) {
    const std::string path = dir.pool_file(line.word(0));
    const std::string twin = parent_path(path) + "/." + std::string(base_name(path)) + ".copied";
    const auto wanted = line.size() > 1 ? std::optional(line.word(1)) : std::nullopt;
    const auto copied = read_file(twin);
    const auto present = read_file(path);
    if (present == wanted) continue;
    if (is_absent(path) || (present && present == copied)) {
      put(path, wanted);
      put(twin, wanted);
    } else if (wanted) {
      reply.section("NOTE").add(
          "it goes by its own " + path +
          ", which differs from the one here; delete it there to follow this one");
    }
  }
}

}  // namespace lb::daemons
