#include "shell/state/locale.hpp"

#include <langinfo.h>

#include <clocale>

namespace lb::shell {
namespace {

std::array<const Variable*, 3> variables_for(SymbolTable& symbols, std::string_view category) {
  return {&symbols.permanent("LC_ALL").variable, &symbols.permanent(category).variable,
          &symbols.permanent("LANG").variable};
}

}  // namespace

Locale::Locale(SymbolTable& symbols)
    : characters_{LC_CTYPE, variables_for(symbols, "LC_CTYPE")},
      collation_{LC_COLLATE, variables_for(symbols, "LC_COLLATE")} {}

const char* Locale::Category::reload() {
  const std::array now{variables[0]->stamp, variables[1]->stamp, variables[2]->stamp};
  if (std::exchange(stamps, now) == now) return nullptr;
  for (const Variable* variable : variables) {
    const std::string& name = variable->value.text();
    if (name.empty()) continue;
    if (const char* loaded = std::setlocale(id, name.c_str())) return loaded;
    break;
  }
  return std::setlocale(id, "C");
}

bool Locale::is_utf8() {
  if (characters_.reload()) utf8_ = std::string_view(::nl_langinfo(CODESET)) == "UTF-8";
  return utf8_;
}

bool Locale::collates() {
  if (const char* loaded = collation_.reload()) {
    const std::string_view name = loaded;
    collates_ = name != "C" && name != "POSIX" && !name.starts_with("C.");
  }
  return collates_;
}

}  // namespace lb::shell
