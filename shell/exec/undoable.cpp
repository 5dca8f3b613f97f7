#include "shell/exec/undoable.hpp"

#include <set>

#include "parser/walk.hpp"
#include "shell/exec/routing.hpp"

namespace lb::shell {
namespace {

using parser::Command;
using Kind = Command::Kind;

// Its process would not write to the captured output.
bool starts_process(const parser::Word& word) {
  return std::ranges::find(word.parts, parser::WordPart::Kind::Process, &parser::WordPart::kind) !=
         word.parts.end();
}

// For the compound commands that have words of their own.
bool starts_process_itself(const Command& command) {
  if (command.kind == Kind::Case) return starts_process(command.as<parser::Case>().subject);
  if (command.kind == Kind::Test)
    return starts_process(command.as<parser::Test>().left) ||
           starts_process(command.as<parser::Test>().right.word);
  return command.kind == Kind::For && command.as<parser::For>().words &&
         std::ranges::any_of(*command.as<parser::For>().words, starts_process);
}

std::string_view leading_text(const parser::Word& word) {
  return word.parts[0].kind == parser::WordPart::Kind::Literal ? word.parts[0].text() : "";
}

// With -u, `read` would use another descriptor.
bool reads_only_its_text(const parser::SimpleCommand& command) {
  return !starts_process(*command.redirections[0].target) &&
         std::ranges::all_of(command.words, [](const parser::Word& word) {
           const std::string_view text = leading_text(word);
           return word.shape == parser::Word::Shape::Constant &&
                  (!text.starts_with('-') || text.find('u') == std::string_view::npos);
         });
}

class Judge {
 public:
  explicit Judge(const Shell& shell) : shell_(shell) {}

  uint8_t judge(const Command& body) {
    return is_undoable(body, false) ? findings_ : uint8_t{kNeedsFork};
  }

 private:
  // Substitutions inside words need no look: each is judged when it is reached.
  bool is_undoable(const Command& command, bool in_function) {
    if (shell_.parsing.stack.exhausted()) return false;
    if (command.kind == Kind::Simple)
      return is_undoable(command.as<parser::SimpleCommand>(), in_function);
    if (!command.redirections.empty() || starts_process_itself(command)) return false;
    switch (command.kind) {
      case Kind::Timed:
      case Kind::Pipeline:
      case Kind::Background:
      case Kind::Subshell:
      case Kind::FunctionDefinition: return false;
      default:
        if (command.kind == Kind::For && command.as<parser::For>().selects) return false;
        if (command.kind == Kind::Loop || command.kind == Kind::ArithmeticFor)
          findings_ |= kMayLoop;
        return parser::all_children(
            command, [&](const Command& child) { return is_undoable(child, in_function); });
    }
  }

  bool is_undoable(const parser::SimpleCommand& command, bool in_function) {
    if (std::ranges::any_of(command.words, starts_process) ||
        std::ranges::any_of(command.assignments, starts_process, &parser::Assignment::value)) {
      return false;
    }
    if (command.words.empty()) return command.redirections.empty();
    if (!command.name) return false;
    const Symbol& name = symbol_of(command.name);
    if (!command.redirections.empty()) {
      const Routing routing = routing_for(command, name);
      if (routing == Routing::Text) return reads_only_its_text(command);
      if (routing != Routing::Descriptors) return false;
    }
    if (name.function.body) {
      return !seen_.insert(&name).second || is_undoable(*name.function.body, true);
    }
    if (!name.builtin) return false;
    const std::string_view first = command.words.size() > 1 ? command.words[1].bare_text() : "";
    if (name.text == "set") return in_function && first == "--";
    if (name.text == "command" || name.text == "type") findings_ |= kFindsPrograms;
    if (name.text == "command") return first == "-v";
    if (name.text == "export")
      return command.words.size() > 1 && parser::name_length(leading_text(command.words[1])) > 0;
    if (name.text == "cd" || name.text == "umask") {
      findings_ |= kChangesProcess;
      return true;
    }
    return name.builtin->is(Builtin::kUndoable) ||
           (in_function && name.builtin->is(Builtin::kUndoableInFunction));
  }

  const Shell& shell_;
  std::set<const Symbol*> seen_;
  uint8_t findings_ = 0;
};

}  // namespace

uint8_t judge(const Shell& shell, const Command& body) { return Judge(shell).judge(body); }

}  // namespace lb::shell
