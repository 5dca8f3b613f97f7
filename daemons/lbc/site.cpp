// lbc site: the CA of a site's pool, and its machines' certificates.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <ctime>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/certificates.hpp"
#include "daemons/lbc/components.hpp"
#include "daemons/lbc/default_configs.hpp"
#include "daemons/lbc/host_agent.hpp"
#include "daemons/lbc/hosts.hpp"
#include "daemons/lbc/reports.hpp"
#include "daemons/lbc/table.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;

std::string site_pool() { return std::string(remote::kSitePool); }
std::string site_file(std::string_view name) { return path_from(remote::kSitePool, name); }

void require_root() {
  if (::geteuid() != 0) throw std::runtime_error("only root may change a site's pool");
}

std::string machine_name(const std::string& word) {
  const std::string name = word.empty() ? remote::host_name() : lower_case(word);
  if (const std::string flaw = flaw_in_machine_name(name); !flaw.empty())
    throw std::runtime_error(flaw);
  return name;
}

// A revocation must not be undone by a power cut.
void install_durably(const std::string& path, std::string_view contents, mode_t mode) {
  install_file(path, contents, mode);
  for (const std::string& each : {path, parent_path(path)}) {
    if (::fsync(Fd(::open(each.c_str(), O_RDONLY | O_CLOEXEC)).get()) != 0) throw_errno(each);
  }
}

void make_daemon_accounts() {
  for (const char* name : {kNetworkAccount, kManagerAccount}) {
    if (find_account(name)) continue;
    const Errand useradd{{"/usr/sbin/useradd", "--system", "--user-group", "--no-create-home",
                          "--home-dir", "/nonexistent", "--shell", "/usr/sbin/nologin", name}};
    const Outcome outcome = run_errands({useradd}, std::chrono::seconds(60))[0];
    if (outcome.status != 0) throw std::runtime_error(outcome.errors);
  }
}

// All that a machine needs to join, its secret key included.
struct Credentials {
  std::string machine;
  Identity identity;
  std::string authority_certificate;
  std::string roster;

  std::string text() const {
    wire::Message message({wire::kUser, "lbc"}, {wire::kUser, machine});
    message.add("CRED", identity.certificate, identity.key, authority_certificate, roster);
    return wire::encode(message);
  }

  static Credentials parse(std::string_view text) {
    const wire::Message message = wire::decode(text);
    const wire::Line& head = message.require("CRED").head;
    parse_roster(head.word(3));
    return {
        machine_name(message.to.machine), {head.word(0), head.word(1)}, head.word(2), head.word(3)};
  }
};

Result install(const Credentials& credentials) {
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
  for (const auto& [name, text] : {std::pair(kSendFile, default_send_config()),
                                   std::pair(kReceiveFile, default_site_receive_config())}) {
    struct stat status {};
    if (::lstat(dir.config(name).c_str(), &status) != 0) install_file(dir.config(name), text, 0644);
  }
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

// The CA's files, which it keeps locked.
class Authority {
 public:
  Authority() : lock_(::open(site_file(kAuthorityKey).c_str(), O_RDONLY | O_CLOEXEC)) {
    require_root();
    ::flock(lock_.get(), LOCK_EX);
    roster = required_roster(site_pool());
    if (!lock_) throw std::runtime_error("the CA is on " + roster.authority + "; run this there");
    identity_ = {read_guarded_file(site_file(kAuthorityCertificate)),
                 read_guarded_file(site_file(kAuthorityKey), Guard::kSecret)};
  }

  void save() {
    ++roster.edition;
    install_durably(site_file(kRosterFile), roster_text(roster), 0644);
  }

  // To a member of the roster.
  Result issue(const std::string& name, const SiteOptions& options) {
    const bool for_itself = name == roster.authority;
    if (!for_itself && options.file.empty() && ::isatty(STDOUT_FILENO) != 0) {
      throw std::runtime_error(
          "the credentials hold a secret key; pipe them into 'lbc site join' on " + name +
          ", or use -o FILE");
    }
    const std::chrono::days lifetime(options.days);
    Member& member = *std::ranges::find(roster.members, name, &Member::name);
    member.expires = std::time(nullptr) + std::chrono::seconds(lifetime).count();
    save();
    const Credentials credentials{name,
                                  make_machine_identity(identity_, name, roster.edition, lifetime),
                                  identity_.certificate, roster_text(roster)};
    if (for_itself) return install(credentials);
    if (options.file.empty()) {
      if (!write_all(STDOUT_FILENO, credentials.text())) throw_errno("standard output");
      return {};
    }
    install_file(options.file, credentials.text());
    return {"Take " + options.file + " to " + name +
            ", run 'lbc site join' on it there, and delete it."};
  }

  Roster roster;

 private:
  Fd lock_;
  Identity identity_;
};

}  // namespace

Result site_create(const SiteOptions& options) {
  require_root();
  const std::string name = machine_name(options.machine);
  if (status_of(site_file(kAuthorityCertificate)))
    throw std::runtime_error("this host is in a site's pool already; see 'lbc site list'");
  make_daemon_accounts();
  install_folder(site_pool(), 0755);
  const Identity identity = make_authority();
  install_durably(site_file(kAuthorityKey), identity.key, 0600);
  install_file(site_file(kRosterFile),
               roster_text({.members = {{name, name, options.port}}, .authority = name}), 0644);
  install_durably(site_file(kAuthorityCertificate), identity.certificate, 0644);
  return Authority().issue(name, options);
}

Result site_enrol(const SiteOptions& options) {
  const std::string name = machine_name(options.machine);
  Authority authority;
  Roster& roster = authority.roster;
  if (roster.find(name) != nullptr)
    throw std::runtime_error(name +
                             " is enrolled already; 'lbc site renew' gives it new credentials");
  roster.members.push_back(
      {name, name, member_named(roster, roster.authority).port, roster.edition + 1});
  return authority.issue(name, options);
}

Result site_renew(const SiteOptions& options) {
  Authority authority;
  const std::string& name = options.machine.empty() ? authority.roster.authority : options.machine;
  return authority.issue(member_named(authority.roster, name).name, options);
}

Result site_revoke(const SiteOptions& options) {
  Authority authority;
  const Member member = member_named(authority.roster, options.machine);
  if (member.name == authority.roster.authority)
    throw std::runtime_error(member.name +
                             " has the CA; if it is not to be trusted, make a new pool");
  std::erase(authority.roster.members, member);
  authority.save();
  return {member.name +
          " is revoked. Each machine learns so from this one's lbnet within seconds."};
}

Result site_join(const SiteOptions& options) {
  require_root();
  const bool piped = options.file.empty() || options.file == "-";
  std::string text;
  if (piped) {
    append_all(STDIN_FILENO, text);
  } else {
    const auto status = status_of(options.file);
    text = read_guarded_file(options.file, Guard::kSecret, status ? status->st_uid : 0);
  }
  try {
    return install(Credentials::parse(text));
  } catch (const wire::Error& error) {
    throw std::runtime_error((piped ? "the input" : options.file) +
                             " is not from 'lbc site enrol' or 'lbc site renew': " + error.what());
  }
}

int site_list(bool as_json) {
  const Roster roster = required_roster(site_pool());
  Table table({"MACHINE", ">PORT", "EXPIRES"});
  for (const Member& member : roster.members) {
    table.add({member.name + (member.name == roster.authority ? " (CA)" : ""),
               std::to_string(member.port), date_text(member.expires, "%F")});
  }
  as_json ? print_json(roster) : fmt::print("{}", table.text());
  return 0;
}

}  // namespace lb::daemons
