#include "daemons/policy/acceptance.hpp"

#include "base/paths.hpp"
#include "daemons/policy/escapes.hpp"

namespace lb::daemons {
namespace {

using wire::Refusal;

bool names(const std::vector<Name>& list, std::string_view name) {
  return std::ranges::find(list, name, &Name::text) != list.end();
}

// A task passes a list of checks; the first that fails decides.
class Trial {
 public:
  Trial(const RuleGroup& group, const Circumstances& circumstances, const wire::TaskRequest& task)
      : group_(group), now_(circumstances), task_(task) {}

  Decision run() {
    // The soft checks come last, so that a refusal is soft only if trying again could help.
    for (const auto check : {&Trial::machine, &Trial::user, &Trial::account, &Trial::time,
                             &Trial::barred_command, &Trial::listed_command, &Trial::load}) {
      (this->*check)();
      if (decision_.refusal) break;
    }
    return decision_;
  }

 private:
  void refuse(Refusal kind, const std::string& why, const std::string& rule, const Place& place) {
    if (!decision_.refusal) decision_ = {kind, why + " (" + rule + ", " + place.text() + ')'};
  }
  void refuse(const std::string& why, const std::string& rule) {
    refuse(Refusal::kHard, why, rule, group_.places.at(rule));
  }

  void machine() {
    if (group_.has("NONE")) refuse("it takes nothing from " + now_.machine, "NONE");
  }

  void user() {
    const std::string why = "the user " + in_quotes(now_.user) + " is not allowed";
    if (names(group_.not_users, now_.user)) return refuse(why, "NOTUSER");
    if (names(group_.users, now_.user)) return;
    if (!group_.has("ALLUSERS")) return refuse(why, "USER");
    if (now_.user == "root") refuse("only USER root admits root", "ALLUSERS");
  }

  void account() {
    if (!group_.has("LOCALACCT") && !group_.has("LOCALGROUP")) return;
    const auto groups = now_.local_groups();
    if (!groups)
      return refuse(in_quotes(now_.user) + " has no account there",
                    group_.has("LOCALACCT") ? "LOCALACCT" : "LOCALGROUP");
    const auto listed = [&](const std::string& name) { return names(group_.local_groups, name); };
    if (group_.has("LOCALGROUP") && std::ranges::none_of(*groups, listed)) {
      refuse(in_quotes(now_.user) + " is in none of the groups", "LOCALGROUP");
    }
  }

  void time() {
    const auto holds = [&](const TimeRange& range) { return range.holds(now_.minute); };
    if (group_.has("TIME") && std::ranges::none_of(group_.times, holds))
      refuse("it takes no tasks at this time of day", "TIME");
  }

  std::optional<Program> requested() const {
    return now_.find_program(contains(task_.program, '/') ? path_from(now_.directory, task_.program)
                                                          : task_.program);
  }

  void barred_command() {
    if (group_.not_commands.empty()) return;
    const auto program = requested();
    for (const Name& name : group_.not_commands) {
      const auto barred = now_.find_program(name.text);
      if (base_name(name.text) == base_name(task_.program) ||
          (program && barred && program->is(*barred))) {
        refuse(Refusal::kHard, in_quotes(name.text) + " is not allowed", "NOTCOMMAND", name.place);
      }
    }
  }

  void listed_command() {
    if (!group_.has("COMMAND")) return;
    const auto program = requested();
    for (const Name& name : group_.commands) {
      const auto own = now_.find_program(name.text);
      if (!program || !own || !program->is(*own)) continue;
      // One file can be many programs, told apart by the name that it is called by.
      const std::string_view called = base_name(task_.argv[0]);
      if (called != base_name(name.text) && called != own->real_name) continue;
      decision_.program = own->path;
      if (const auto escape = way_to_other_program(task_)) {
        refuse(Refusal::kHard, in_quotes(*escape) + " could start another program", "COMMAND",
               name.place);
      }
      return;
    }
    refuse(in_quotes(task_.program) + " is not one of its listed commands", "COMMAND");
  }

  void load() {
    for (const LoadRange& range : group_.total_load) {
      if (!now_.load || !range.holds(range.value_in(*now_.load))) {
        refuse(Refusal::kSoft,
               now_.load ? "its load is outside " + range.text : "its load is not known",
               "TOTALLOAD", range.place);
      }
    }
    for (const LoadRange& range : group_.remote_load) {
      if (!range.holds(static_cast<double>(now_.remote_tasks()))) {
        refuse(Refusal::kSoft, "its number of tasks is outside " + range.text, "REMOTELOAD",
               range.place);
      }
    }
  }

  const RuleGroup& group_;
  const Circumstances& now_;
  const wire::TaskRequest& task_;
  Decision decision_;
};

}  // namespace

Decision judge(const ReceiveConfig& config, const Circumstances& circumstances,
               const wire::TaskRequest& task) {
  const RuleGroup* group = config.group_for(circumstances.machine);
  if (group == nullptr)
    return {Refusal::kHard, "no MACHINE line of its receive file names " + circumstances.machine};
  return Trial(*group, circumstances, task).run();
}

}  // namespace lb::daemons
