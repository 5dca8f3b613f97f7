// lbnet: carries connections between machines, and is the only program that speaks TLS.
#include "daemons/common/server.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/lbnet/inbound.hpp"
#include "daemons/lbnet/outbound.hpp"

namespace lb::daemons {
namespace {

class Gateway {
 public:
  explicit Gateway(const Daemon& daemon)
      : daemon_(daemon),
        tls_(daemon.dir()),
        inbound_(daemon, tls_),
        outbound_(daemon, tls_),
        server_(daemon, wire::kNetwork, wire::kLargestRequest,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  route(session, sender, message);
                }),
        tick_(daemon.loop) {
    daemon.configure_with([this] { rules_ = load_send_config(daemon_.config_path()); });
    tick_.every(Milliseconds(1000), [this] {
      inbound_.tick();
      outbound_.tick();
    });
  }

 private:
  // The first message of a connection says where it goes; the rest is carried unread.
  void route(Session& session, const Sender& sender, const wire::Message& message) {
    const std::string machine = lower_case(message.to.machine);
    if (const std::string reason = prohibition(message, machine); !reason.empty()) {
      return server_.refuse(session, wire::kForbidden, reason);
    }
    const wire::Section* wait = message.find("WAIT");
    const Opening opening{
        message.to.component, sender.user, rules_.config.silence,
        std::chrono::seconds(wait != nullptr ? wait->head.number<uint16_t>(0) : 0)};
    auto [local, rest] = session.detach().release();
    outbound_.carry({machine,
                     opening,
                     std::move(local),
                     wire::encode(message) + rest,
                     {server_.address(), message.from}});
  }

  std::string prohibition(const wire::Message& message, const std::string& machine) const {
    if (message.to.component == wire::kLoadManager) return "";
    if (message.to.component != wire::kReceiveManager)
      return "only LBRM and LIMx can be reached on another machine";
    // A pipe belongs to a task that its origin was allowed to send to both ends.
    if (message.sections.size() == 1 && !message.value("PIPE").empty()) return "";
    if (!rules_.problem.empty()) return "the send file is unusable: " + rules_.problem;
    return rules_.config.allows(machine) ? ""
                                         : "it is not in PLACEMENT of " + daemon_.config_path();
  }

  const Daemon& daemon_;
  Loaded<SendConfig> rules_;
  TlsContext tls_;
  Inbound inbound_;
  Outbound outbound_;
  Server server_;
  Timer tick_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<Gateway>(argc, argv,
                             {"lbnet", "Carries the pool's connections over TLS.", kSendFile});
}
