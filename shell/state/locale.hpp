#pragma once

#include <array>

#include "parser/characters.hpp"
#include "shell/state/symbols.hpp"

namespace lb::shell {

// Follows LC_ALL, LC_CTYPE, LC_COLLATE and LANG. A locale is loaded only when it would matter.
class Locale final : public parser::Charset {
 public:
  explicit Locale(SymbolTable& symbols);

  bool is_utf8() override;
  // Whether strcoll may order strings otherwise than by their bytes.
  bool collates();

 private:
  struct Category {
    int id;
    std::array<const Variable*, 3> variables;  // the first that is not empty decides
    std::array<int64_t, 3> stamps{};

    // Loads the locale if a variable has changed, and then returns its name.
    const char* reload();
  };

  Category characters_;
  Category collation_;
  bool utf8_ = false;
  bool collates_ = false;
};

}  // namespace lb::shell
