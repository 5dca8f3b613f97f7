// lbc up and lbc down: which machines a personal pool has.
#include <fcntl.h>
#include <sys/file.h>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/host_agent.hpp"
#include "daemons/lbc/pool/muster.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "daemons/lbc/slurm/nodes.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kLockFile = "lb.lock";

// Two at once would each issue keys and write a roster, and leave a pool that fits neither. Where
// the file system has no locks, there is none.
Fd take_turn(
    const std::string& pool, int flags, const std::function<void()>& if_taken = [] {}) {
  Fd lock(::open(path_from(pool, kLockFile).c_str(), O_RDWR | O_CLOEXEC | flags, 0600));
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return lock;
  if_taken();
  if (::isatty(STDERR_FILENO) != 0)
    write_all(STDERR_FILENO, "lbc: waiting for another 'lbc up' or 'lbc down' of this pool\n");
  ::flock(lock.get(), LOCK_EX);
  return lock;
}

Member member_for(std::string login) {
  // ssh takes an IPv6 address without the brackets that URLs have taught people.
  if (const size_t at = login.rfind('@') + 1; login[at] == '[' && login.ends_with(']'))
    login = login.substr(0, at) + login.substr(at + 1, login.size() - at - 2);
  const std::string name = lower_case(login.substr(login.rfind('@') + 1));
  if (to_number<uint64_t>(login))
    throw std::runtime_error(login + " is no host; did you mean --local " + login + " or --slurm " +
                             login + '?');
  if (std::ranges::count(name, ':') == 1)
    throw std::runtime_error(in_quotes(login) +
                             ": give ssh's port in its config, or with --rsh 'ssh -p PORT'");
  if (!flaw_in_machine_name(name).empty() || login.starts_with('-')) {
    throw std::runtime_error(
        in_quotes(login) + " cannot be a machine's name" +
        (login.find_first_of(", ") != login.npos ? "; give each host as a word of its own" : ""));
  }
  return {name, login};
}

// Tells whether it is new.
bool add(Roster& roster, const Member& member) {
  if (roster.find(member.name) != nullptr) return false;
  roster.members.push_back(member);
  return true;
}

bool names_home(const std::string& name, const std::string& home) {
  return name == home || name == "localhost" || name == home.substr(0, home.find('.'));
}

Roster planned_roster(const std::string& pool, const UpOptions& options) {
  const bool loopback = options.local_machines > 0;
  Roster roster = load_roster(pool).value_or(Roster());
  if (!loopback && options.hosts.empty() && options.slurm.nodes == 0) {
    if (roster.members.empty() && !SlurmJob::of(pool))
      throw std::runtime_error("name the hosts, or ask for --local N or --slurm N");
  } else if (roster.loopback != loopback || roster.members.empty() ||
             (loopback && std::ssize(roster.members) > options.local_machines)) {
    if (is_alive(pool) || (loopback && SlurmJob::of(pool)))
      throw std::runtime_error("another pool is up in " + pool + "; run 'lbc down' first");
    roster = {{}, loopback, loopback ? "" : "ssh", "/"};
  }
  if (!options.rsh.empty()) {
    roster.rsh = options.rsh;
    roster.rsh_directory = real_path(".").value_or("/");
  }
  for (int number = 1; number <= options.local_machines; ++number)
    add(roster, member_for("n" + std::to_string(number)));
  const std::string home = Hosts(pool, roster).home();
  add(roster, member_for(home));
  for (const std::string& host : options.hosts) {
    const Member member = member_for(host);
    if (names_home(member.name, home) || add(roster, member)) continue;
    Member& known = *std::ranges::find(roster.members, member.name, &Member::name);
    if (!known.in_slurm) known.login = member.login;
  }
  return roster;
}

// A home that is one of the nodes keeps to the grant, and ends with the job, like any other. But
// daemons that run there already are left as they are.
void enlist(const std::string& pool, Roster& roster, const Allocation& allocation) {
  const std::string home = Hosts(pool, roster).home();
  std::erase_if(roster.members, [&](Member& member) {
    if (!member.in_slurm || contains(allocation.nodes, member.login)) return false;
    member.in_slurm = false;
    return member.name != home;
  });
  for (const std::string& node : allocation.nodes) {
    const auto is_node = [&](const Member& each) { return each.in_slurm && each.login == node; };
    if (std::ranges::any_of(roster.members, is_node)) continue;
    if (node != allocation.own_node && !names_home(lower_case(node), home)) {
      if (add(roster, member_for(node))) roster.members.back().in_slurm = true;
    } else if (!is_alive(pool)) {
      Member& member = *std::ranges::find(roster.members, home, &Member::name);
      member.login = node;
      member.in_slurm = true;
    }
  }
}

// Stops the machines that are not Slurm's, which end with their job.
bool stop(Hosts& hosts, std::vector<Member> members, Result& result) {
  for (Member& member : members) member.in_slurm &= member.name != hosts.home();
  std::erase_if(members, [](const Member& member) { return member.in_slurm; });
  return hosts.run_on(members, "down", result);
}

}  // namespace

Result pool_up(const std::string& pool, const UpOptions& options) {
  // A mistake must leave nothing behind, and the plan may be another once it is our turn.
  if (is_absent(path_from(pool, kLockFile))) planned_roster(pool, options);
  secure_folder(pool);
  const Fd turn = take_turn(pool, O_CREAT);
  Roster roster = planned_roster(pool, options);
  Result result;
  const Allocation allocation = obtain_nodes(pool, options.slurm, result);
  enlist(pool, roster, allocation);
  const std::vector<std::string> usable = muster(pool, roster, options.port, result);
  const auto serves = [&](const Member& each) {
    return each.in_slurm && contains(usable, each.name);
  };
  if (allocation.is_new && !result.problems.empty() &&
      std::ranges::none_of(roster.members, serves)) {
    release_nodes(pool, result);
    result.problems.emplace_back("no node could join, so they have been given back to Slurm");
  }
  if (usable.empty()) return result;
  if (allocation.is_new && roster.members.size() == 1)
    result.warnings.emplace_back("the job's only node is this machine, so no command will move");
  result.message = std::string("The pool is up") + (result.problems.empty() ? ": " : " in part: ") +
                   join_words(usable);
  return result;
}

Result pool_down(const std::string& pool) {
  Result result;
  bool had_job = false;
  // An `lbc up` that waits for Slurm's queue gives way only when its job is gone.
  const Fd turn = take_turn(pool, 0, [&] {
    had_job = SlurmJob::of(pool).has_value();
    release_nodes(pool, result);
  });
  const auto roster = load_roster(pool);
  if (!roster && !had_job && !SlurmJob::of(pool)) {
    const bool at_site =
        remote::MachineDir::of_this_host(std::string(remote::kSitePool)).has_value();
    return {at_site ? "No pool of your own is up. The site's is for root to stop."
                    : "No pool is up."};
  }
  const Roster members = roster.value_or(Roster());
  Hosts hosts(pool, members);
  if (!stop(hosts, members.members, result)) {
    result.problems.emplace_back(
        "the other machines are stopped; run 'lbc down' again when these are back, or forget them "
        "with 'lbc down MACHINE...'");
  }
  release_nodes(pool, result);
  if (!result.problems.empty()) return result;
  ::unlink(path_from(pool, kRosterFile).c_str());
  result.message = "The pool is down.";
  return result;
}

Result remove_machines(const std::string& pool, const std::vector<std::string>& names) {
  const Fd turn = take_turn(pool, 0);
  Roster roster = required_roster(pool);
  Hosts hosts(pool, roster);
  std::vector<Member> leaving;
  std::vector<std::string> gone;
  for (const std::string& name : names) {
    const Member member = member_named(roster, member_for(name).name);
    if (member.name == hosts.home())
      throw std::runtime_error(name + " is this machine; 'lbc down' alone stops the whole pool");
    if (contains(gone, member.name)) continue;
    leaving.push_back(member);
    gone.push_back(member.name);
  }
  Result stopping;
  hosts.run_on(leaving, "down", stopping);
  Result result{"Removed from the pool: " + join_words(gone)};
  for (const std::string& problem : stopping.problems)
    result.warnings.push_back(problem + "; its daemons may still run, but are shut out");
  std::erase_if(roster.members, [&](const Member& member) { return contains(gone, member.name); });
  install_file(path_from(pool, kRosterFile), roster_text(roster));
  hosts.run_on(roster.members, "reload", result, roster_orders(roster));
  return result;
}

}  // namespace lb::daemons
