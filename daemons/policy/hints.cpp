#include "daemons/policy/hints.hpp"

#include "base/paths.hpp"

namespace lb::daemons {
namespace {

constexpr int kMinutesPerDay = 24 * 60;
// The others depend on the receiver's accounts, or on its count of tasks.
constexpr std::string_view kHinted[] = {"NONE",       "USER",      "ALLUSERS", "NOTUSER",
                                        "TIME",       "ALLTIMES",  "COMMAND",  "ALLCOMMANDS",
                                        "NOTCOMMAND", "TOTALLOAD", "ACCOUNT"};

// The sender does not see the receiver's files, and so goes by the name alone.
std::optional<Program> program_by_name(const std::string& path) {
  const std::string name(base_name(path));
  return Program{path, name, 0, std::hash<std::string>()(name)};
}

std::string text_of(std::span<const wire::Line> rules) {
  std::string text;
  for (const wire::Line& rule : rules) text += join_words(rule.words_from(0)) + '\n';
  return text;
}

}  // namespace

std::string Hints::stamp() const {
  return std::to_string(
      std::hash<std::string>()(closed + '\n' + std::to_string(utc_offset) + '\n' + text_of(rules)));
}

Hints hints_for(const ReceiveConfig& config, const std::string& sender,
                const FindProgram& find_program) {
  const RuleGroup* group = config.group_for(sender);
  if (group == nullptr) return {"no MACHINE line of its receive file names " + sender};
  Hints hints;
  for (const ConfigLine& line : group->lines) {
    if (contains(kHinted, line.keyword))
      hints.rules.push_back(wire::Line::of(lower_case(line.keyword), line.values));
  }
  // cc may be asked for as gcc-12.
  for (const Name& name : group->commands) {
    if (const auto own = find_program(name.text); own && own->real_name != name.text)
      hints.rules.push_back(wire::Line::of("command", own->real_name));
  }
  return hints;
}

void write_hints(wire::Message& message, const Hints& hints) {
  message.add("RULE", hints.utc_offset, hints.closed).lines = hints.rules;
}

Hints read_hints(const wire::Message& message) {
  const wire::Section& section = message.require("RULE");
  Hints hints{section.head.word(1), section.head.number<int16_t>(0), section.lines};
  if (!hints.closed.empty()) return hints;
  try {
    hints.config = parse_receive_config(
        "LBCONFIG RECEIVE\nMACHINE *\n" + text_of(hints.rules) + "END", "RULE");
  } catch (const ConfigError& error) {
    throw wire::Error(error.what());
  }
  return hints;
}

std::string foresee_refusal(const Hints& hints, const std::string& user,
                            const std::vector<std::string>& words, const Load& load, time_t now) {
  if (!hints.closed.empty()) return hints.closed;
  const Circumstances guessed{
      .machine = "this machine",
      .user = user,
      .directory = "/",
      .minute = static_cast<int>((now / 60 + hints.utc_offset) % kMinutesPerDay),
      .load = load,
      .remote_tasks = [] { return 0; },
      .find_account = [](const std::string& /*name*/) { return std::nullopt; },
      .find_program = program_by_name,
      .is_script = [](const std::string& /*path*/) { return false; }};
  const Decision decision = judge(hints.config, guessed, {0, words[0], words});
  return decision.refusal ? decision.why + " (" + decision.rule + ')' : "";
}

}  // namespace lb::daemons
