#include "daemons/lbc/pool/default_configs.hpp"

#include "daemons/config/batch_programs.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

std::string default_send_config() {
  std::string eligible;
  for (const std::string_view names : kBatchPrograms)
    eligible += "    COMMAND " + std::string(names) + '\n';
  return R"(# What may leave this machine, and for where. Run 'lbc reconfig' after a change.
LBCONFIG SEND

UNLOAD
    TOTALLOAD LA1:0-*    # at any load

# Programs whose result does not depend on the machine. Add your own.
ELIGIBLE
)" + eligible +
         R"(
PLACEMENT
    MACHINE *            # every machine of the pool

UPDATEPERIOD
    1                    # minutes between questions for each machine's acceptance hints

END
)";
}

std::string default_receive_config(const std::string& owner) {
  return R"(# What this machine runs for others. Run 'lbc reconfig' after a change.
LBCONFIG RECEIVE

MACHINE *                # every machine of the pool that no other group names
    USER )" +
         owner + R"(
    ALLTIMES
    ALLCOMMANDS

END
)";
}

std::string default_site_receive_config() {
  return R"(# What this machine runs for others: see lb.config.receive(5). Run 'lbc reconfig' after a change.
LBCONFIG RECEIVE

MACHINE *                # every machine of the pool that no other group names
    NONE                 # remove this line to accept what the rest allows
    ALLUSERS             # never root
    LOCALACCT
    ALLTIMES
    ALLCOMMANDS

END
)";
}

}  // namespace

void write_default_configs(const remote::MachineDir& dir) {
  const auto write = [&](std::string_view name, const std::string& text) {
    const std::string path = dir.is_site() ? dir.config(name) : dir.pool_file(name);
    if (is_absent(path)) install_file(path, text, dir.is_site() ? 0644 : 0600);
  };
  write(kSendFile, default_send_config());
  write(kReceiveFile, dir.is_site() ? default_site_receive_config()
                                    : default_receive_config(user_name(::geteuid())));
}

}  // namespace lb::daemons
