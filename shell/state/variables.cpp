#include "shell/state/variables.hpp"

#include <algorithm>

#include "parser/characters.hpp"

namespace lb::shell {
namespace {

void require_writable(const Symbol& symbol) {
  if (symbol.variable.readonly) throw Error{symbol.text + ": is read only"};
}

}  // namespace

void Variables::import_environment(char* const* environment) {
  size_t count = 0;
  while (environment[count]) ++count;
  exported_.reserve(count + 2);  // and PWD and OLDPWD
  for (; *environment; ++environment) {
    const std::string_view entry = *environment;
    const size_t length = parser::name_length(entry);
    if (length == 0 || (*environment)[length] != '=') {
      foreign_entries_.emplace_back(entry);
      continue;
    }
    Symbol& symbol = symbols_.intern(entry.substr(0, length));
    change(symbol).set(entry.substr(length + 1));
    export_variable(symbol);
  }
}

char* const* Variables::environment() {
  if (!environment_.empty()) return environment_.data();
  std::erase_if(exported_, [](const Exported& each) {
    Symbol& symbol = symbol_of(each.name);
    symbol.in_export_list = symbol.variable.exported;
    return !symbol.in_export_list;
  });
  for (Exported& each : exported_) {
    const Variable& variable = symbol_of(each.name).variable;
    if (!variable.value.is_set()) continue;
    if (std::exchange(each.stamp, variable.stamp) != variable.stamp) {
      each.entry.assign(each.name->text).append("=").append(variable.value.text());
    }
    environment_.push_back(each.entry.data());
  }
  for (std::string& entry : foreign_entries_) environment_.push_back(entry.data());
  environment_.push_back(nullptr);
  return environment_.data();
}

void Variables::set_foreign_entry(const std::string& name, std::optional<std::string_view> value) {
  const std::string start = name + '=';
  std::erase_if(foreign_entries_, [&](const auto& entry) { return entry.starts_with(start); });
  if (value) foreign_entries_.push_back(start + std::string(*value));
  environment_.clear();
}

Variable& Variables::change_attributes(Symbol& symbol) {
  Variable& variable = symbol.variable;
  if (variable.stamp <= undo_floor_) undo_log_.push_back({parser::NameRef(symbol), variable});
  if (variable.exported) environment_.clear();
  variable.stamp = ++clock_;
  return variable;
}

void Variables::prepare_unusual_change(Symbol& symbol) {
  require_writable(symbol);
  Variable& variable = change_attributes(symbol);
  variable.kind = Variable::Kind::Scalar;
  variable.compound.reset();
  if (options_.allexport) export_variable(symbol);
}

Array& Variables::change_array(Symbol& symbol, bool emptied) {
  require_writable(symbol);
  Variable& variable = change_attributes(symbol);
  const bool is_new = !variable.array();
  if (!variable.is_array()) variable.kind = Variable::Kind::Indexed;
  if (is_new || emptied) {
    variable.compound = std::make_shared<Compound>();
  } else if (variable.compound.use_count() > 1) {
    variable.compound = std::make_shared<Compound>(*variable.compound);
  }
  Array& array = variable.compound->array;
  if (is_new && variable.value.is_set()) {
    const Value first = std::exchange(variable.value, {});
    if (!emptied)
      (variable.kind == Variable::Kind::Associative ? array.at("0") : array.at(int64_t{0})) = first;
  }
  return array;
}

void Variables::make_reference(Symbol& symbol, std::string target) {
  change(symbol) = {};
  symbol.variable.kind = Variable::Kind::Reference;
  if (!target.empty())
    symbol.variable.compound = std::make_shared<Compound>(Compound{.target = std::move(target)});
}

void Variables::unset(Symbol& symbol) {
  require_writable(symbol);
  Variable& variable = change_attributes(symbol);
  variable = {.stamp = variable.stamp};
}

void Variables::export_variable(Symbol& symbol) {
  if (symbol.variable.exported) return;
  change_attributes(symbol).exported = true;
  list_as_exported(symbol);
}

void Variables::list_as_exported(Symbol& symbol) {
  environment_.clear();
  if (!std::exchange(symbol.in_export_list, true)) exported_.push_back({parser::NameRef(symbol)});
}

void Variables::hide(Symbol& symbol) {
  require_writable(symbol);
  hidden_.push_back({parser::NameRef(symbol), symbol.variable});
  // The copy goes away with its scope, so an Undo need not save it.
  if (symbol.variable.stamp <= undo_floor_) symbol.variable.stamp = ++clock_;
}

bool Variables::is_hidden_since(const Symbol& symbol, size_t mark) const {
  return std::any_of(hidden_.begin() + static_cast<std::ptrdiff_t>(mark), hidden_.end(),
                     [&](const Saved& saved) { return &*saved.name == &symbol; });
}

void Variables::uncover(Symbol& symbol, Symbol& nobody) {
  const auto latest = std::find_if(hidden_.rbegin(), hidden_.rend(),
                                   [&](const Saved& saved) { return &*saved.name == &symbol; });
  if (latest == hidden_.rend()) return;
  std::vector<Saved> own;
  own.push_back(std::exchange(*latest, {parser::NameRef(nobody), {}}));
  restore(own, 0);
}

void Variables::restore(std::vector<Saved>& stack, size_t mark) {
  for (; stack.size() > mark; stack.pop_back()) {
    Symbol& symbol = symbol_of(stack.back().name);
    if (symbol.variable.exported) environment_.clear();
    symbol.variable = std::move(stack.back().variable);
    if (symbol.variable.exported) list_as_exported(symbol);
  }
}

Variables::Temporary::~Temporary() {
  std::vector<Saved>& hidden = variables_.hidden_;
  for (size_t i = std::min(end_, hidden.size()); i > begin_; --i) {
    const auto own = hidden.begin() + static_cast<std::ptrdiff_t>(i - 1);
    const auto later = std::find_if(
        own + 1, hidden.end(), [&](const Saved& saved) { return &*saved.name == &*own->name; });
    if (later != hidden.end()) {
      later->variable = std::move(own->variable);
      hidden.erase(own);
    } else {
      std::rotate(own, own + 1, hidden.end());
      variables_.restore(hidden, hidden.size() - 1);
    }
  }
}

Variables::Global::Global(Variables& variables, Symbol& symbol)
    : variables_(variables), symbol_(symbol) {
  exchange();
}

void Variables::Global::exchange() {
  const auto oldest = std::ranges::find(variables_.hidden_, &symbol_,
                                        [](const Saved& saved) { return &*saved.name; });
  if (oldest == variables_.hidden_.end()) return;
  std::swap(oldest->variable, symbol_.variable);
  variables_.list_as_exported(symbol_);
}

Variables::Undo::Undo(Variables& variables)
    : variables_(variables),
      hidden_mark_(variables.hidden_.size()),
      mark_(variables.undo_log_.size()),
      outer_floor_(std::exchange(variables.undo_floor_, variables.clock_)) {}

Variables::Undo::~Undo() {
  variables_.restore(variables_.hidden_, hidden_mark_);
  variables_.restore(variables_.undo_log_, mark_);
  variables_.undo_floor_ = outer_floor_;
}

}  // namespace lb::shell
