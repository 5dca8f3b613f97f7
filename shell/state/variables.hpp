#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell/state/options.hpp"
#include "shell/state/symbols.hpp"

namespace lb::shell {

// Every change to a variable goes through here. A Symbol always holds the variable that is visible
// now; those that it hides wait on a stack.
class Variables {
 public:
  Variables(SymbolTable& symbols, const Options& options) : symbols_(symbols), options_(options) {}

  void import_environment(char* const* environment);
  // For execve; valid until the next change.
  char* const* environment();
  // The entries whose names are not shell names. Setting no value removes one.
  const std::vector<std::string>& foreign_entries() const { return foreign_entries_; }
  void set_foreign_entry(const std::string& name, std::optional<std::string_view> value);

  // Makes it a scalar, and gives the value for the caller to set. This and those that follow throw
  // if the variable is read-only.
  Value& change(Symbol& symbol) {
    Variable& variable = symbol.variable;
    if (variable.readonly || variable.exported || variable.stamp <= undo_floor_ ||
        variable.kind != Variable::Kind::Scalar || options_.allexport) [[unlikely]] {
      prepare_unusual_change(symbol);
    }
    variable.stamp = ++clock_;
    return variable.value;
  }
  // Makes it an array, if it is none. A scalar's value becomes element 0, unless `emptied`.
  Array& change_array(Symbol& symbol, bool emptied = false);
  void make_reference(Symbol& symbol, std::string target);
  void unset(Symbol& symbol);

  // For changing attributes, even of a read-only variable.
  Variable& change_attributes(Symbol& symbol);
  void export_variable(Symbol& symbol);

  // What is hidden while a scope lives comes back when it ends.
  class Scope {
   public:
    explicit Scope(Variables& variables) : variables_(variables), mark_(variables.hidden_.size()) {}
    Scope(const Scope&) = delete;
    ~Scope() {
      if (variables_.hidden_.size() > mark_) variables_.restore(variables_.hidden_, mark_);
    }

    size_t mark() const { return mark_; }
    // Leaves the variables to an outer scope, or as they are.
    void leave_open() { mark_ = SIZE_MAX; }

   private:
    Variables& variables_;
    size_t mark_;
  };
  // The same for the variables assigned before a command. Any that the command itself hides, as
  // `local` does, stay hidden.
  class Temporary {
   public:
    explicit Temporary(Variables& variables)
        : variables_(variables), begin_(variables.hidden_.size()) {}
    Temporary(const Temporary&) = delete;
    ~Temporary();

    void all_assigned() { end_ = variables_.hidden_.size(); }

   private:
    Variables& variables_;
    size_t begin_;
    size_t end_ = SIZE_MAX;
  };
  // Hides the variable behind a copy of itself. Throws if it is read-only.
  void hide(Symbol& symbol);
  bool is_hidden_since(const Symbol& symbol, size_t mark) const;
  // Undoes the latest hide(), if any, and leaves `nobody` to hold its place.
  void uncover(Symbol& symbol, Symbol& nobody);

  // Brings the global variable out from behind any that hide it, while it lives.
  class Global {
   public:
    Global(Variables& variables, Symbol& symbol);
    Global(const Global&) = delete;
    ~Global() { exchange(); }

   private:
    void exchange();

    Variables& variables_;
    Symbol& symbol_;
  };

  // Every change made while this lives is undone when it ends.
  class Undo {
   public:
    explicit Undo(Variables& variables);
    Undo(const Undo&) = delete;
    ~Undo();

   private:
    Variables& variables_;
    size_t hidden_mark_;
    size_t mark_;
    int64_t outer_floor_;
  };

 private:
  struct Saved {
    parser::NameRef name;
    Variable variable;
  };
  struct Exported {
    parser::NameRef name;
    int64_t stamp = -1;  // of the variable when the entry was made
    std::string entry;
  };

  void prepare_unusual_change(Symbol& symbol);
  void list_as_exported(Symbol& symbol);
  void restore(std::vector<Saved>& stack, size_t mark);

  SymbolTable& symbols_;
  const Options& options_;
  int64_t clock_ = 0;
  int64_t undo_floor_ = -1;  // a variable with a later stamp needs no saving
  std::vector<Saved> hidden_;
  std::vector<Saved> undo_log_;
  std::vector<Exported> exported_;
  std::vector<std::string> foreign_entries_;  // their names are not shell names
  std::vector<char*> environment_;            // empty when out of date
};

}  // namespace lb::shell
