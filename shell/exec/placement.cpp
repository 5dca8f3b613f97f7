#include "shell/exec/placement.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "parser/walk.hpp"
#include "shell/exec/assignments.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using parser::Command;
using parser::SimpleCommand;
using Kind = Command::Kind;

constexpr size_t kMostStepsForeseen = 8;

// A command that is about to run needs all its words and its environment. Of a later one, the words
// before the first with a side effect will do.
enum class When { Now, Later };

bool needs_shell(const Symbol& name) { return name.builtin || name.function.body; }

bool is_tracing(Shell& shell) {
  const std::string& trace = shell.value_of("LB_TRACE").text();
  return !trace.empty() && trace != "0";
}

bool saves_output(const parser::Redirection& redirection) {
  using enum parser::Redirection::Kind;
  const bool is_output = redirection.fd == STDOUT_FILENO || redirection.fd == STDERR_FILENO;
  return is_output && !redirection.fd_variable &&
         (redirection.kind == Write || redirection.kind == Clobber);
}

ExpandedCommand describe(Shell& shell, std::string path, Args args, bool has_redirections,
                         When when) {
  ExpandedCommand command{.program = std::move(path),
                          .argv = {args.begin(), args.end()},
                          .wanted_machine = shell.wanted_machine.text(),
                          .trace_fd = is_tracing(shell) ? STDERR_FILENO : -1,
                          .has_redirections = has_redirections};
  if (when == When::Now) command.environment = copy_environment(shell.variables.environment());
  return command;
}

// What a look ahead finds is not remembered: a command in between may install another.
std::string program_for(Shell& shell, const std::string& name, When when) {
  return when == When::Now || shell.programs.entries().contains(name)
             ? shell.programs.find(name)
             : search_program(shell.programs.folders(), name);
}

bool has_side_effects(const SimpleCommand& command) {
  return std::ranges::any_of(command.words, &parser::Word::has_side_effects) ||
         std::ranges::any_of(command.redirections,
                             [](const auto& each) { return each.target->has_side_effects(); });
}

std::optional<ExpandedCommand> expand_stage(Shell& shell, const Command& stage, When when) {
  if (stage.kind != Kind::Simple) return std::nullopt;
  const auto& command = stage.as<SimpleCommand>();
  if ((command.name && needs_shell(symbol_of(command.name))) ||
      (when == When::Now && has_side_effects(command)) ||
      std::ranges::any_of(command.assignments, &parser::Word::has_side_effects,
                          &parser::Assignment::value)) {
    return std::nullopt;
  }
  try {
    // Arithmetic may still assign, through the value of a variable.
    const Variables::Undo undo(shell.variables);
    const auto fields = shell.field_pool.lease();
    for (const parser::Word& word : command.words) {
      if (word.has_side_effects()) break;
      expand_fields(shell, word, *fields);
    }
    const Args args = fields->view();
    if (args.empty() || needs_shell(shell.symbols.intern(args[0]))) return std::nullopt;
    const Variables::Scope scope(shell.variables);
    assign_for_command(shell, command.assignments);
    ExpandedCommand expanded = describe(shell, program_for(shell, args[0], when), args,
                                        !command.redirections.empty(), when);
    expanded.only_saves_output = std::ranges::all_of(command.redirections, saves_output);
    return expanded;
  } catch (const Error&) {
    return std::nullopt;  // the stage meets the same error in its own process, and reports it
  }
}

Step expand_step(Shell& shell, std::span<const Command* const> stages, When when) {
  Step step;
  for (const Command* stage : stages) step.stages.push_back(expand_stage(shell, *stage, when));
  return step;
}

// Whether later words would still expand as they do now, after this command has run in the shell.
bool leaves_shell_alone(const SimpleCommand& command) {
  if (!command.name || std::ranges::any_of(command.words, &parser::Word::may_assign)) return false;
  const Symbol& name = symbol_of(command.name);
  return !name.function.body &&
         (!name.builtin || (name.builtin->is(Builtin::kUndoable) && name.text != "let" &&
                            name.text != "printf" && !name.builtin->is(Builtin::kSpecial)));
}

std::unique_ptr<Dispatch> place(Shell& shell, Step step) {
  step.location = shell.location();
  std::vector<Step> steps;
  steps.push_back(std::move(step));
  const bool background = shell.beneath_ampersand || steps.front().background;
  const Upcoming* list = shell.frame.upcoming;
  if (!list && shell.beneath_ampersand) {
    steps.front().background = true;
    list = shell.after_ampersand;
  }
  for (bool foreseeable = true; list && foreseeable; list = list->outer) {
    foreseeable = std::ranges::all_of(list->commands, [&](const Command* command) {
      return foresee(shell, *command, steps, kMostStepsForeseen);
    });
  }
  return shell.balancer->place(steps, background);
}

}  // namespace

std::vector<const Command*> stages_of(const Command& command) {
  if (command.kind != Kind::Pipeline) return {&command};
  std::vector<const Command*> stages;
  for (const auto& stage : command.as<parser::Pipeline>().stages) stages.push_back(stage);
  return stages;
}

Step expand_ahead(Shell& shell, std::span<const Command* const> stages) {
  return expand_step(shell, stages, When::Now);
}

bool foresee(Shell& shell, const Command& command, std::vector<Step>& steps, size_t most) {
  if (steps.size() >= most) return false;
  const auto foresee_child = [&](const Command& child) {
    return foresee(shell, child, steps, most);
  };
  switch (command.kind) {
    case Kind::Simple:
    case Kind::Pipeline:
      steps.push_back(expand_step(shell, stages_of(command), When::Later));
      return command.kind == Kind::Pipeline || leaves_shell_alone(command.as<SimpleCommand>());
    case Kind::Background: {
      // Only its first step starts together with what follows.
      const size_t first = steps.size();
      foresee(shell, *command.as<parser::Background>().body, steps, first + 1);
      if (steps.size() > first) steps.back().background = true;
      return true;
    }
    case Kind::Subshell: parser::all_children(command, foresee_child); return true;
    case Kind::List:
    case Kind::AndOr:
    case Kind::Timed:
    case Kind::Negation:
    case Kind::Group: return parser::all_children(command, foresee_child);
    default: return false;
  }
}

std::unique_ptr<Dispatch> place_pipeline(Shell& shell, const Step& step) {
  std::vector<Glimpse> glimpses;
  for (const auto& stage : step.stages) {
    glimpses.push_back(
        stage ? Glimpse{stage->program, stage->argv, stage->wanted_machine, stage->trace_fd >= 0}
              : Glimpse{.wanted_machine = "local"});
  }
  const bool background = shell.beneath_ampersand || step.background;
  return shell.balancer->might_move(glimpses, background) ? place(shell, step) : nullptr;
}

std::unique_ptr<Dispatch> place_command(Shell& shell, const std::string& path, Args args,
                                        bool has_redirections) {
  const Glimpse glimpse{path, args, shell.wanted_machine.text(), is_tracing(shell),
                        has_redirections};
  if (!shell.balancer->might_move({&glimpse, 1}, shell.beneath_ampersand)) return nullptr;
  Step step;
  auto& command =
      step.stages.emplace_back(describe(shell, path, args, has_redirections, When::Now));
  if (command->trace_fd >= 0 && has_redirections) command->trace_fd = shell.unredirected_stderr;
  return place(shell, std::move(step));
}

}  // namespace lb::shell
