#include "shell/state/symbols.hpp"

#include <algorithm>
#include <bit>

#include "shell/state/computed.hpp"

namespace lb::shell {
namespace {

constexpr size_t kFirstCapacity = 128;
constexpr size_t kFewestToCollect = 1024;

// FNV-1a: for names this short it is several times as fast as std::hash.
size_t hash_of(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash ^ hash >> 32;
}

bool is_garbage(const Symbol& symbol) {
  return symbol.references == 0 && !symbol.function.body && !symbol.variable.is_declared();
}

}  // namespace

SymbolTable::SymbolTable(std::span<const Builtin> builtins)
    : builtins_(builtins), slots_(kFirstCapacity), collect_at_(kFewestToCollect) {}

SymbolTable::Slot& SymbolTable::find_slot(std::string_view text, size_t hash) {
  for (size_t index = hash;; ++index) {
    Slot& slot = slots_[index & (slots_.size() - 1)];
    if (!slot.symbol || (slot.hash == hash && slot.symbol->text == text)) return slot;
  }
}

Symbol& SymbolTable::intern(std::string_view text) {
  const size_t hash = hash_of(text);
  Slot& slot = find_slot(text, hash);
  if (slot.symbol) return *slot.symbol;

  slot = {hash, std::make_unique<Symbol>()};
  Symbol& symbol = *slot.symbol;
  symbol.text = text;
  const auto builtin = std::ranges::lower_bound(builtins_, text, {}, &Builtin::name);
  if (builtin != builtins_.end() && builtin->name == text) symbol.builtin = &*builtin;
  if (is_computed(text)) symbol.variable.kind = Variable::Kind::Computed;
  if (++count_ * 4 > slots_.size() * 3) rebuild(slots_.size() * 2);
  return symbol;
}

Symbol& SymbolTable::permanent(std::string_view text) {
  Symbol& symbol = intern(text);
  ++symbol.references;
  return symbol;
}

void SymbolTable::rebuild(size_t capacity) {
  for (Slot& slot : std::exchange(slots_, std::vector<Slot>(capacity))) {
    if (slot.symbol) find_slot(slot.symbol->text, slot.hash) = std::move(slot);
  }
}

void SymbolTable::sweep() {
  for (Slot& slot : slots_) {
    if (slot.symbol && is_garbage(*slot.symbol)) {
      slot.symbol.reset();
      --count_;
    }
  }
  collect_at_ = std::max(kFewestToCollect, count_ * 2);
  rebuild(std::bit_ceil(collect_at_ * 2));
}

std::vector<Symbol*> SymbolTable::sorted(bool (*wanted)(const Symbol&),
                                         std::string_view prefix) const {
  std::vector<Symbol*> symbols;
  for (const Slot& slot : slots_) {
    if (slot.symbol && slot.symbol->text.starts_with(prefix) && wanted(*slot.symbol))
      symbols.push_back(slot.symbol.get());
  }
  std::ranges::sort(symbols, {}, &Symbol::text);
  return symbols;
}

}  // namespace lb::shell
