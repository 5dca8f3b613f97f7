#include "daemons/policy/acceptance.hpp"

#include "base/paths.hpp"
#include "daemons/policy/escapes.hpp"

namespace lb::daemons {
namespace {

using wire::Refusal;

std::optional<Program> program_of(const wire::TaskRequest& task, const std::string& directory,
                                  const FindProgram& find_program) {
  return find_program(contains(task.program, '/') ? path_from(directory, task.program)
                                                  : task.program);
}

// The files that the keeper may run. It looks along the task's PATH for a program that is missing.
std::vector<Program> programs_meant_by(const wire::TaskRequest& task, const std::string& directory,
                                       const FindProgram& find_program) {
  std::vector<Program> programs;
  const auto add = [&](const std::optional<Program>& found) {
    if (found) programs.push_back(*found);
    return false;
  };
  add(program_of(task, directory, find_program));
  if (contains(task.program, '/') && !programs.empty()) return programs;
  add(find_program(path_from(directory, task.program)));
  search_path(find_variable(task.environment, "PATH").value_or(kDefaultSearchPath),
              base_name(task.program), [&](std::string_view /*folder*/, const std::string& path) {
                return add(find_program(path_from(directory, path)));
              });
  return programs;
}

// A task passes a list of checks; the first that fails decides.
class Trial {
 public:
  using Check = void (Trial::*)();

  Trial(const ReceiveConfig& config, const Circumstances& now, const wire::TaskRequest& task)
      : config_(config), group_(config.group_for(now.machine)), now_(now), task_(task) {}

  Decision run(std::initializer_list<Check> checks) {
    if (group_ == nullptr) {
      return {Refusal::kHard, "no MACHINE line of its receive file names " + now_.machine,
              "MACHINE", config_.end};
    }
    decision_ = {{}, "every rule of this group is met", "MACHINE", group_->places.at("MACHINE")};
    for (const Check check : checks) {
      if (!decision_.refusal) (this->*check)();
    }
    return decision_;
  }

  void machine() {
    if (group_->has("NONE")) refuse("it takes nothing from " + now_.machine, "NONE");
  }

  void user() {
    const std::string why = "the user " + in_quotes(now_.user) + " is not allowed";
    if (const Name* barred = find_name(group_->not_users, now_.user))
      return refuse(Refusal::kHard, why, "NOTUSER", barred->place);
    if (find_name(group_->users, now_.user) != nullptr) return;
    if (!group_->has("ALLUSERS")) return refuse(why, "USER");
    // Root may have further names, such as toor.
    const auto own = now_.find_account(now_.user);
    if (now_.user == "root" || (own && own->user == 0))
      refuse("only USER " + printable(now_.user) + " admits root", "ALLUSERS");
  }

  void local_account() {
    if (!group_->has("LOCALACCT") && !group_->has("LOCALGROUP")) return;
    const auto own = now_.find_account(now_.user);
    if (!own) return refuse(no_account(), group_->has("LOCALACCT") ? "LOCALACCT" : "LOCALGROUP");
    const auto listed = [&](const auto& name) { return find_name(group_->local_groups, name); };
    if (group_->has("LOCALGROUP") && std::ranges::none_of(now_.groups_of(*own), listed))
      refuse(in_quotes(now_.user) + " is in none of the groups", "LOCALGROUP");
  }

  void account_to_run_as() {
    if (group_->has("ACCOUNT") || (group_->has("GUESTACCOUNT") && !now_.find_account(now_.user))) {
      decision_.shared_account = group_->shared_account->text;
    } else if (now_.needs_account) {
      const char* rule = group_->has("ALLUSERS") ? "ALLUSERS" : "USER";
      if (!now_.find_account(now_.user)) refuse(no_account(), rule);
      if (now_.user == kNetworkAccount || now_.user == kManagerAccount)
        refuse("no task may run as the daemons' account " + now_.user, rule);
    }
  }

  void pinning() {
    if (decision_.shared_account.empty() || task_.pinned) return;
    refuse(
        "it would run as " + decision_.shared_account + ", which needs LB_ON to name the machine",
        group_->has("ACCOUNT") ? "ACCOUNT" : "GUESTACCOUNT");
  }

  void time() {
    const auto holds = [&](const TimeRange& range) { return range.holds(now_.minute); };
    if (group_->has("TIME") && std::ranges::none_of(group_->times, holds))
      refuse("it takes no tasks at this time of day", "TIME");
  }

  void barred_command() {
    if (const Name* name =
            find_barred(group_->not_commands, task_, now_.directory, now_.find_program)) {
      refuse(Refusal::kHard, in_quotes(name->text) + " is not allowed", "NOTCOMMAND", name->place);
    }
  }

  void listed_command() {
    if (!group_->has("COMMAND")) return;
    const auto program = program_of(task_, now_.directory, now_.find_program);
    for (const Name& name : group_->commands) {
      const auto own = now_.find_program(name.text);
      if (!program || !own || !program->is(*own)) continue;
      // One file can be many programs, told apart by the name that it is called by.
      const std::string_view called = base_name(task_.argv[0]);
      if (called != base_name(name.text) && called != own->real_name) continue;
      decision_.program = own->path;
      if (const auto escape = way_to_other_program(task_, *own, now_.is_script(own->path))) {
        refuse(Refusal::kHard, in_quotes(*escape) + " could start another program", "COMMAND",
               name.place);
      }
      return;
    }
    refuse(in_quotes(task_.program) + " is not one of its listed commands", "COMMAND");
  }

  void load() {
    for (const LoadRange& range : group_->total_load) {
      if (!now_.load || !range.holds(range.value_in(*now_.load))) {
        refuse(Refusal::kSoft,
               now_.load ? "its load is outside " + range.text : "its load is not known",
               "TOTALLOAD", range.place);
      }
    }
    for (const LoadRange& range : group_->remote_load) {
      if (!range.holds(static_cast<double>(now_.remote_tasks()))) {
        refuse(Refusal::kSoft, "its number of tasks is outside " + range.text, "REMOTELOAD",
               range.place);
      }
    }
  }

 private:
  void refuse(Refusal kind, const std::string& why, const std::string& rule, const Place& place) {
    if (!decision_.refusal) decision_ = {kind, why, rule, place};
  }
  void refuse(const std::string& why, const std::string& rule) {
    refuse(Refusal::kHard, why, rule, group_->places.at(rule));
  }
  std::string no_account() const { return in_quotes(now_.user) + " has no account there"; }

  const ReceiveConfig& config_;
  const RuleGroup* group_;
  const Circumstances& now_;
  const wire::TaskRequest& task_;
  Decision decision_;
};

}  // namespace

// The soft checks come last, so that a refusal is soft only if trying again could help.
Decision judge(const ReceiveConfig& config, const Circumstances& circumstances,
               const wire::TaskRequest& task) {
  return Trial(config, circumstances, task)
      .run({&Trial::machine, &Trial::user, &Trial::local_account, &Trial::account_to_run_as,
            &Trial::pinning, &Trial::time, &Trial::barred_command, &Trial::listed_command,
            &Trial::load});
}

Decision judge_user(const ReceiveConfig& config, const Circumstances& circumstances) {
  const wire::TaskRequest unpinned;
  return Trial(config, circumstances, unpinned)
      .run({&Trial::machine, &Trial::user, &Trial::local_account, &Trial::account_to_run_as,
            &Trial::pinning});
}

const Name* find_barred(const std::vector<Name>& barred, const wire::TaskRequest& task,
                        const std::string& directory, const FindProgram& find_program) {
  if (barred.empty()) return nullptr;
  const std::vector<Program> programs = programs_meant_by(task, directory, find_program);
  for (const Name& name : barred) {
    const auto listed = find_program(name.text);
    const auto is_listed = [&](const Program& program) { return program.is(*listed); };
    const std::string_view bare = base_name(name.text);
    if (bare == base_name(task.program) || bare == base_name(task.argv[0]) ||
        (listed && std::ranges::any_of(programs, is_listed))) {
      return &name;
    }
  }
  return nullptr;
}

}  // namespace lb::daemons
