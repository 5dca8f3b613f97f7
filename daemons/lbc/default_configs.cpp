#include "daemons/lbc/default_configs.hpp"

#include "daemons/config/batch_programs.hpp"

namespace lb::daemons {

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

}  // namespace lb::daemons
