// lbc site: the CA of a site's pool.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <ctime>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/pool/site_member.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"

namespace lb::daemons {
namespace {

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
    install_file(site_file(kRosterFile), roster_text(roster), 0644);
  }

  // To a member of the roster.
  Result issue(const std::string& name, const SiteOptions& options) {
    const bool for_itself = name == roster.authority;
    const bool piped = options.file.empty() || options.file == "-";
    // The new file takes the name's place, which for root could be that of /dev/stdout.
    struct stat status {};
    if (!piped && ::lstat(options.file.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
      throw std::runtime_error(options.file + " is not a regular file");
    if (!piped && ::access(parent_path(options.file).c_str(), W_OK) != 0) throw_errno(options.file);
    if (!for_itself && piped && ::isatty(STDOUT_FILENO) != 0) {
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
    if (for_itself) return install_credentials(credentials);
    if (piped) {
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
  const std::string name = site_machine_name(options.machine);
  if (status_of(site_file(kAuthorityCertificate)))
    throw std::runtime_error("this host is in a site's pool already; see 'lbc site list'");
  make_daemon_accounts();
  install_folder(site_pool(), 0755);
  const Identity identity = make_authority();
  install_file(site_file(kAuthorityKey), identity.key, 0600);
  install_file(site_file(kRosterFile),
               roster_text({.members = {{name, name, options.port}}, .authority = name}), 0644);
  install_file(site_file(kAuthorityCertificate), identity.certificate, 0644);
  return Authority().issue(name, options);
}

Result site_enrol(const SiteOptions& options) {
  const std::string name = site_machine_name(options.machine);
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
