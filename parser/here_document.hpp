#pragma once

#include <memory>
#include <string>

#include "parser/context.hpp"
#include "parser/cursor.hpp"
#include "parser/word.hpp"

namespace lb::parser {

// A here-document between its operator and the end of that line.
class HereDocument {
 public:
  HereDocument(const Word& delimiter, std::string_view delimiter_source, bool strips_tabs);

  const std::shared_ptr<Word>& body() const { return body_; }
  void read_body(Context& context, Cursor& cursor) const;

 private:
  bool read_line(Cursor& cursor, std::string& text) const;

  std::string delimiter_;
  bool is_literal_ = false;
  bool strips_tabs_;
  std::shared_ptr<Word> body_ = std::make_shared<Word>();
};

}  // namespace lb::parser
