#pragma once

#include <string>

#include "parser/context.hpp"
#include "parser/cursor.hpp"
#include "parser/word.hpp"

namespace lb::parser {

// A here-document between its operator and the end of that line.
class HereDocument {
 public:
  HereDocument(const Word& delimiter, std::string_view delimiter_source, bool strips_tabs,
               Word& body);

  void read_body(Context& context, Cursor& cursor, Tree& tree) const;

 private:
  bool read_line(Cursor& cursor, std::string& text) const;

  std::string delimiter_;
  bool is_literal_ = false;
  bool strips_tabs_;
  Word* body_;
};

}  // namespace lb::parser
