#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "parser/command.hpp"
#include "parser/names.hpp"
#include "shell/state/array.hpp"
#include "shell/state/builtin.hpp"
#include "shell/state/value.hpp"

namespace lb::shell {

// Shared by the copies of a variable until one of them changes.
struct Compound {
  Array array;
  std::string target;  // of a reference
};

struct Variable {
  enum class Kind : uint8_t { Scalar, Indexed, Associative, Reference, Computed };
  // What an assigned text is turned into.
  enum class Form : uint8_t { Text, Integer, Lower, Upper };

  bool is_plain() const { return kind == Kind::Scalar && form == Form::Text; }
  bool is_array() const { return kind == Kind::Indexed || kind == Kind::Associative; }
  const Array* array() const { return is_array() && compound ? &compound->array : nullptr; }
  bool has_value() const { return value.is_set() || compound; }
  bool is_declared() const {
    return has_value() || named || exported || readonly || (!is_plain() && kind != Kind::Computed);
  }

  Value value;  // set only in a scalar, so the quick ways to read one need ask nothing else
  Kind kind = Kind::Scalar;
  Form form = Form::Text;
  bool exported = false;
  bool readonly = false;
  bool named = false;  // by a declaration that gave it no value
  // New with every change, and put back with the old value. What is derived from a variable notes
  // the stamp, and so knows when it is out of date.
  int64_t stamp = 0;
  std::shared_ptr<Compound> compound;  // null until an array or reference is assigned
};

struct Function {
  std::shared_ptr<const parser::Command> body;
  const std::string* source_name;
  bool exported;
  bool readonly;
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

  std::span<const Builtin> builtins() const { return builtins_; }

  // Those that satisfy the test, in the order of their names.
  std::vector<Symbol*> sorted(bool (*wanted)(const Symbol&), std::string_view prefix = "") const;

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
