#include "daemons/lbrm/trial_run.hpp"

#include <ctime>

namespace lb::daemons {
namespace {

tm local_time() {
  const time_t now = std::time(nullptr);
  tm local{};
  ::tzset();
  ::localtime_r(&now, &local);
  return local;
}

void suppose_load(const std::string& setting, Circumstances& now) {
  constexpr std::string_view kTasks = "ntasks=";
  if (lower_case(setting).starts_with(kTasks)) {
    const auto tasks = to_number<size_t>(setting.substr(kTasks.size()));
    if (!tasks) throw wire::Error(in_quotes(setting) + ": ntasks is a whole number");
    now.remote_tasks = [tasks] { return *tasks; };
  } else if (Load load = now.load.value_or(Load()); set_load_index(load, setting)) {
    now.load = load;
  } else {
    throw wire::Error(in_quotes(setting) + " is not INDEX=NUMBER; the indices are" +
                      load_index_names() + " ntasks");
  }
}

}  // namespace

Circumstances present_circumstances(std::string machine, std::string user, std::string directory) {
  const tm local = local_time();
  return {.machine = std::move(machine),
          .user = std::move(user),
          .directory = std::move(directory),
          .minute = local.tm_hour * 60 + local.tm_min,
          .find_account = find_account,
          .groups_of = groups_of,
          .find_program = own_program,
          .is_script = is_script};
}

int utc_offset_minutes() { return static_cast<int>(local_time().tm_gmtoff / 60); }

void suppose(const Supposition& supposition, Circumstances& now) {
  if (!supposition.machine.empty()) now.machine = lower_case(supposition.machine);
  if (!supposition.user.empty()) now.user = supposition.user;
  if (!supposition.time.empty()) {
    const auto minute = to_minute(supposition.time);
    if (!minute)
      throw wire::Error(in_quotes(supposition.time) + " is not a time hhmm, from 0000 to 2359");
    now.minute = *minute;
  }
  for (const std::string& setting : supposition.loads) suppose_load(setting, now);
}

void write_supposition(wire::Message& message, const Supposition& supposition) {
  message.add("TEST", supposition.machine, supposition.user, supposition.time, supposition.loads);
}

Supposition read_supposition(const wire::Message& message) {
  const wire::Line& head = message.require("TEST").head;
  if (head.size() == 0) return {};
  return {head.word(0), head.word(1), head.word(2), head.words_from(3)};
}

void write_decision(wire::Message& message, const Decision& decision) {
  const std::string_view kind =
      decision.refusal ? wire::kRefusalNames[static_cast<size_t>(*decision.refusal)] : "ACPT";
  message.add("TEST", kind, decision.rule, decision.place.file, decision.place.line, decision.why,
              decision.shared_account);
}

Decision read_decision(const wire::Message& message) {
  const wire::Line& head = message.require("TEST").head;
  Decision decision{{}, head.word(4), head.word(1), {head.word(2), head.number<int>(3)},
                    "", head.word(5)};
  if (head.word(0) != "ACPT") decision.refusal = head.choice<wire::Refusal>(0, wire::kRefusalNames);
  return decision;
}

}  // namespace lb::daemons
