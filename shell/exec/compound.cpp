#include "shell/exec/compound.hpp"

#include "shell/expand/expand.hpp"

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

// The first item with a pattern that matches, or the end.
auto find_case_item(Shell& shell, const parser::Case& clause) {
  const auto buffer = shell.string_pool.lease();
  std::string_view subject = expand_view(shell, clause.subject, *buffer);
  for (auto item = clause.items.begin(); item != clause.items.end(); ++item) {
    for (const parser::PatternWord& pattern : item->patterns) {
      // The subject may point into a variable that expanding the pattern changes.
      if (pattern.word.has_side_effects() && subject.data() != buffer->data()) {
        subject = buffer->assign(subject);
      }
      if (expand_pattern(shell, pattern).matches(subject, shell.locale)) return item;
    }
  }
  return clause.items.end();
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
  while (true) {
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
  Outcome outcome;
  for (std::string& value : values->view()) {
    shell.variables.change(symbol_of(loop.variable)).take(value);
    outcome = execute(shell, *loop.body);
    if (ends_loop(outcome)) break;
  }
  return outcome;
}

Outcome run_case(Shell& shell, const parser::Case& clause, Then then) {
  shell.set_line(clause.line);
  Outcome outcome;
  for (auto item = find_case_item(shell, clause); item != clause.items.end(); ++item) {
    if (item->body)
      outcome = execute(shell, *item->body, item->falls_through ? Then::Continue : then);
    if (!item->falls_through || outcome.jumps()) break;
  }
  return outcome;
}

}  // namespace lb::shell
