#include "daemons/lbc/pool/site_member.hpp"

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/host_agent.hpp"
#include "daemons/lbc/pool/default_configs.hpp"
#include "daemons/lbc/reach/children.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {

using remote::MachineDir;

std::string Credentials::text() const {
  wire::Message message({wire::kUser, "lbc"}, {wire::kUser, machine});
  message.add("CRED", identity.certificate, identity.key, authority_certificate, roster);
  return wire::encode(message);
}

Credentials Credentials::parse(std::string_view text) {
  const wire::Message message = wire::decode(text);
  const wire::Line& head = message.require("CRED").head;
  parse_roster(head.word(3));
  return {site_machine_name(message.to.machine),
          {head.word(0), head.word(1)},
          head.word(2),
          head.word(3)};
}

std::string site_pool() { return std::string(remote::kSitePool); }
std::string site_file(std::string_view name) { return path_from(remote::kSitePool, name); }

void require_root() {
  if (::geteuid() != 0) throw std::runtime_error("only root may change a site's pool");
}

std::string site_machine_name(const std::string& word) {
  const std::string name = word.empty() ? remote::host_name() : lower_case(word);
  if (const std::string flaw = flaw_in_machine_name(name); !flaw.empty())
    throw std::runtime_error(flaw);
  return name;
}

void make_daemon_accounts() {
  for (const char* name : {kNetworkAccount, kManagerAccount}) {
    if (find_account(name)) continue;
    const Errand useradd{{"/usr/sbin/useradd", "--system", "--user-group", "--no-create-home",
                          "--home-dir", "/nonexistent", "--shell", "/usr/sbin/nologin", name}};
    const Outcome outcome = run_errands({useradd}, std::chrono::seconds(60))[0];
    if (outcome.status != 0) throw std::runtime_error(outcome.complaint());
  }
}

Result install_credentials(const Credentials& credentials) {
  const MachineDir dir(site_pool(), credentials.machine);
  const auto before = read_file(site_file(kAuthorityCertificate));
  const auto here = MachineDir::of_this_host(site_pool());
  if ((before && before != credentials.authority_certificate) ||
      (here && here->machine() != dir.machine())) {
    throw std::runtime_error(
        "this host is in another pool, or under another name; run 'lbc stop' and remove " +
        site_pool() + " first");
  }
  make_daemon_accounts();
  for (const std::string& folder : {site_pool(), dir.key_file("")}) install_folder(folder, 0755);
  if (!before) ::unlink(fetched_roster_file(dir).c_str());
  install_file(site_file(kAuthorityCertificate), credentials.authority_certificate, 0644);
  // The CA's own roster is never behind.
  if (!status_of(site_file(kAuthorityKey)))
    install_file(site_file(kRosterFile), credentials.roster, 0644);
  install_file(dir.key_file(kMachineCertificate), credentials.identity.certificate, 0644);
  install_file(dir.key_file(kMachineKey), credentials.identity.key, 0600,
               daemon_account(kNetworkAccount).user);
  write_default_configs(dir);
  link_host(dir);
  if (!here) {
    return {dir.machine() + " is in the site's pool. Say in " + dir.config(kReceiveFile) +
            " what it accepts, then run 'lbc start'."};
  }
  Result result{dir.machine() + " has its new certificate."};
  result.warnings = file_problems(dir, Components{"lbnet"});
  if (result.warnings.empty()) {
    reload_components(dir, {"lbnet"});
  } else {
    result.warnings.emplace_back("lbnet will use the certificate after 'lbc reconfig'");
  }
  return result;
}

Result site_join(const SiteOptions& options) {
  require_root();
  const bool piped = options.file.empty() || options.file == "-";
  std::string text;
  if (piped) {
    if (::isatty(STDIN_FILENO) != 0)
      throw std::runtime_error(
          "name the FILE from 'lbc site enrol -o', or pipe the credentials in");
    append_all(STDIN_FILENO, text);
    if (text.empty()) throw std::runtime_error("no credentials came on standard input");
  } else {
    const auto status = status_of(options.file);
    text = read_guarded_file(options.file, Guard::kSecret, status ? status->st_uid : 0);
  }
  try {
    return install_credentials(Credentials::parse(text));
  } catch (const wire::Error& error) {
    throw std::runtime_error((piped ? "the input" : options.file) +
                             " is not from 'lbc site enrol' or 'lbc site renew': " + error.what());
  }
}

}  // namespace lb::daemons
