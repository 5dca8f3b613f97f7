#include "shell/exec/compound.hpp"

#include "shell/exec/trap_actions.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

Outcome run_condition(Shell& shell, const parser::Command& command) {
  const Override tested(shell.errexit_ignored, true);
  return execute(shell, command);
}

// Consumes a `break` or `continue` that is meant for this loop. True if the loop ends.
bool ends_loop(Outcome& outcome) {
  if (!outcome.jumps()) return false;
  if (outcome.jump > Jump::Continue || --outcome.levels > 0) return true;
  return std::exchange(outcome.jump, Jump::None) == Jump::Break;
}

bool matches(Shell& shell, const parser::Case::Item& item, std::string_view& subject,
             std::string& buffer) {
  for (const parser::PatternWord& pattern : item.patterns) {
    // The subject may point into a variable that expanding the pattern changes.
    if (!pattern.compiled && subject.data() != buffer.data()) subject = buffer.assign(subject);
    if (expand_pattern(shell, pattern, shell.options.extglob, shell.options.nocasematch)
            .matches(subject, shell.locale))
      return true;
  }
  return false;
}

// Shows the menu of `select` until a line is typed. Fails at the end of the input.
Outcome ask_for_choice(Shell& shell, Args choices, bool shows_menu) {
  for (std::string line;; shows_menu = true) {
    std::string text;
    for (size_t i = 0; shows_menu && i < choices.size(); ++i)
      text += std::to_string(i + 1) + ") " + choices[i] + '\n';
    const Value& prompt = shell.value_of("PS3");
    write_all(STDERR_FILENO, text + (prompt.is_set() ? prompt.text() : "#? "));
    LineReader::Result result;
    while ((result = shell.input.read('\n', line)) == LineReader::Result::Interrupted) {
      if (const Outcome outcome = run_pending_traps(shell, shell.status); outcome.jumps())
        return outcome;
    }
    if (result != LineReader::Result::Line) {
      write_all(STDOUT_FILENO, "\n");
      return kFailure;
    }
    shell.assign("REPLY", line);
    if (!line.empty()) return {};
  }
}

Outcome run_select(Shell& shell, const parser::For& loop, Args choices) {
  if (choices.empty()) return {};
  for (bool first = true;; first = false) {
    Outcome outcome = ask_for_choice(shell, choices, first);
    if (outcome.status != 0 || outcome.jumps()) return outcome;
    const int64_t number = shell.value_of("REPLY").number().value_or(0);
    set_variable(shell, symbol_of(loop.variable),
                 number >= 1 && number <= std::ssize(choices) ? choices[number - 1] : "");
    outcome = execute(shell, *loop.body);
    if (ends_loop(outcome)) return outcome;
  }
}

}  // namespace

Outcome run_list(Shell& shell, const parser::List& list, Then then) {
  {
    Upcoming upcoming{list.items, shell.frame.upcoming};
    const Override announced(shell.frame.upcoming, &upcoming);
    while (upcoming.commands.size() > 1) {
      const parser::Command& command = *upcoming.commands.front();
      upcoming.commands = upcoming.commands.subspan(1);
      if (const Outcome outcome = execute(shell, command); outcome.jumps()) return outcome;
    }
  }
  return execute(shell, *list.items.back(), then);
}

Outcome run_and_or(Shell& shell, const parser::AndOr& chain, Then then) {
  Outcome outcome = run_condition(shell, *chain.first);
  for (const auto& link : chain.links) {
    if (outcome.jumps()) break;
    if ((outcome.status == 0) != link.on_success) continue;
    outcome = &link == &chain.links.back() ? execute(shell, *link.command, then)
                                           : run_condition(shell, *link.command);
  }
  return outcome;
}

Outcome run_negation(Shell& shell, const parser::Negation& negation) {
  const Outcome outcome = run_condition(shell, *negation.body);
  return outcome.jumps() ? outcome : Outcome(outcome.status == 0 ? kFailure : 0);
}

Outcome run_if(Shell& shell, const parser::If& clause, Then then) {
  for (const auto& branch : clause.branches) {
    const Outcome condition = run_condition(shell, *branch.condition);
    if (condition.jumps()) return condition;
    if (condition.status == 0) return execute(shell, *branch.body, then);
  }
  return clause.otherwise ? execute(shell, *clause.otherwise, then) : Outcome();
}

Outcome run_loop(Shell& shell, const parser::Loop& loop) {
  const Override inside(shell.frame.loops, shell.frame.loops + 1);
  Outcome outcome;
  for (uint8_t round = 1;; ++round) {
    // Built-ins alone may be waiting for a background job to vanish.
    if (round == 0 && shell.jobs.unfinished() > 0) shell.jobs.poll();
    Outcome condition = run_condition(shell, *loop.condition);
    if (condition.jumps()) {
      if (ends_loop(condition)) return condition;
      continue;
    }
    if ((condition.status == 0) == loop.until) return outcome;
    outcome = execute(shell, *loop.body);
    if (ends_loop(outcome)) return outcome;
  }
}

Outcome run_for(Shell& shell, const parser::For& loop) {
  shell.set_line(loop.line);
  const auto values = shell.field_pool.lease();
  if (loop.words) {
    for (const parser::Word& word : *loop.words) expand_fields(shell, word, *values);
  } else {
    for (const std::string& argument : shell.positional.view()) values->add() += argument;
  }
  const Override inside(shell.frame.loops, shell.frame.loops + 1);
  if (loop.selects) return run_select(shell, loop, values->view());
  Outcome outcome;
  Symbol& symbol = symbol_of(loop.variable);
  for (const std::string& value : values->view()) {
    if (symbol.variable.kind == Variable::Kind::Reference) {
      shell.variables.make_reference(symbol, require_place(shell, value).symbol->text);
    } else {
      set_variable(shell, symbol, value);
    }
    outcome = execute(shell, *loop.body);
    if (ends_loop(outcome)) break;
  }
  return outcome;
}

Outcome run_arithmetic_for(Shell& shell, const parser::ArithmeticFor& loop) {
  const Override inside(shell.frame.loops, shell.frame.loops + 1);
  Outcome outcome;
  for (const parser::Arithmetic* next = loop.start;; next = loop.step) {
    shell.set_line(loop.line);
    evaluate(shell, *next);
    if (loop.condition && evaluate(shell, *loop.condition) == 0) return outcome;
    outcome = execute(shell, *loop.body);
    if (ends_loop(outcome)) return outcome;
  }
}

Outcome run_case(Shell& shell, const parser::Case& clause, Then then) {
  using Ending = parser::Case::Item::Ending;
  shell.set_line(clause.line);
  const auto buffer = shell.string_pool.lease();
  std::string_view subject = expand_view(shell, clause.subject, *buffer);
  Outcome outcome;
  bool falls_in = false;
  for (const parser::Case::Item& item : clause.items) {
    if (!falls_in && !matches(shell, item, subject, *buffer)) continue;
    if (item.ending == Ending::Stop) return item.body ? execute(shell, *item.body, then) : outcome;
    if (subject.data() != buffer->data()) subject = buffer->assign(subject);
    if (item.body) outcome = execute(shell, *item.body);
    if (outcome.jumps()) break;
    falls_in = item.ending == Ending::FallThrough;
  }
  return outcome;
}

}  // namespace lb::shell
