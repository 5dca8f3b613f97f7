#include "shell/exec/undoable.hpp"

#include <set>

#include "parser/walk.hpp"

namespace lb::shell {
namespace {

using parser::Command;
using Kind = Command::Kind;

enum Judgement : uint8_t { kNeedsFork, kUndoable, kUndoableButMayLoop };

// Its process would not write to the captured output.
bool starts_process(const parser::Word& word) {
  return std::ranges::find(word.parts, parser::WordPart::Kind::Process, &parser::WordPart::kind) !=
         word.parts.end();
}

class Judge {
 public:
  explicit Judge(const Shell& shell) : shell_(shell) {}

  Judgement judge(const Command& body) {
    if (!is_undoable(body, false)) return kNeedsFork;
    return may_loop_ ? kUndoableButMayLoop : kUndoable;
  }

 private:
  // Substitutions inside words need no look: each is judged when it is reached.
  bool is_undoable(const Command& command, bool in_function) {
    if (!command.redirections.empty() || shell_.parsing.stack.exhausted()) return false;
    switch (command.kind) {
      case Kind::Simple: return is_undoable(command.as<parser::SimpleCommand>(), in_function);
      case Kind::Timed:
      case Kind::Pipeline:
      case Kind::Background:
      case Kind::Subshell:
      case Kind::FunctionDefinition: return false;
      default:
        if (command.kind == Kind::For && command.as<parser::For>().selects) return false;
        may_loop_ |= command.kind == Kind::Loop || command.kind == Kind::ArithmeticFor;
        return parser::all_children(
            command, [&](const Command& child) { return is_undoable(child, in_function); });
    }
  }

  bool is_undoable(const parser::SimpleCommand& command, bool in_function) {
    if (std::ranges::any_of(command.words, starts_process) ||
        std::ranges::any_of(command.assignments, starts_process, &parser::Assignment::value)) {
      return false;
    }
    if (command.words.empty()) return true;
    if (!command.name) return false;
    const Symbol& name = symbol_of(command.name);
    if (name.function.body) {
      return !seen_.insert(&name).second || is_undoable(*name.function.body, true);
    }
    if (!name.builtin) return false;
    if (name.text == "set") {
      return in_function && command.words.size() > 1 && command.words[1].bare_text() == "--";
    }
    return name.builtin->is(Builtin::kUndoable) ||
           (in_function && name.builtin->is(Builtin::kUndoableInFunction));
  }

  const Shell& shell_;
  std::set<const Symbol*> seen_;
  bool may_loop_ = false;
};

}  // namespace

bool can_run_in_place(Shell& shell, const parser::Substitution& substitution) {
  if (shell.options.forkall || (shell.options.errtrace && shell.traps.action(kErrorCondition)))
    return false;
  // A script that mentions this variable anywhere may ask which process it is in.
  if (shell.process_id.references > 1) return false;
  if (substitution.judged_at != shell.function_changes) {
    substitution.judged_at = shell.function_changes;
    substitution.judgement = Judge(shell).judge(*substitution.body);
  }
  // A signal that the shell catches would have ended a subshell, but cannot end an endless loop
  // here.
  return substitution.judgement == kUndoable ||
         (substitution.judgement == kUndoableButMayLoop && shell.traps.caught_signals() == 0);
}

}  // namespace lb::shell
