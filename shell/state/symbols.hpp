#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "parser/command.hpp"
#include "parser/names.hpp"
#include "shell/state/builtin.hpp"
#include "shell/state/value.hpp"

namespace lb::shell {

struct Variable {
  Value value;
  bool exported = false;
  bool readonly = false;
  // New with every change, and put back with the old value. What is derived from a variable notes
  // the stamp, and so knows when it is out of date.
  int64_t stamp = 0;
};

struct Function {
  std::shared_ptr<const parser::Command> body;
  const std::string* source_name;
};

// All that a name stands for.
struct Symbol : parser::Name {
  Variable variable;
  Function function{};
  const Builtin* builtin = nullptr;
  bool in_export_list = false;
};

inline Symbol& symbol_of(parser::Name* name) { return static_cast<Symbol&>(*name); }
inline Symbol& symbol_of(const parser::NameRef& name) { return static_cast<Symbol&>(*name); }

class SymbolTable final : public parser::NameTable {
 public:
  // The built-ins are sorted by name.
  explicit SymbolTable(std::span<const Builtin> builtins);

  Symbol& intern(std::string_view text) override;
  // For a name that the shell itself holds on to.
  Symbol& permanent(std::string_view text);

  // Those that satisfy the test, in the order of their names.
  std::vector<const Symbol*> sorted(bool (*wanted)(const Symbol&)) const;

  // Frees names that stand for nothing, once there are enough to pay for the search. Call it only
  // where every Symbol in use is held by a NameRef or a Tree.
  void collect_garbage() {
    if (count_ > collect_at_) sweep();
  }

 private:
  struct Slot {
    size_t hash = 0;
    std::unique_ptr<Symbol> symbol;
  };

  Slot& find_slot(std::string_view text, size_t hash);
  void rebuild(size_t capacity);
  void sweep();

  std::span<const Builtin> builtins_;
  std::vector<Slot> slots_;  // open addressing; the size is a power of two
  size_t count_ = 0;
  size_t collect_at_;
};

}  // namespace lb::shell
