#pragma once

#include <string_view>
#include <vector>

#include "shell/state/shell.hpp"

namespace lb::shell {

// Makes fields from the pieces of one word: splits them at IFS, and expands pathnames.
class FieldSink {
 public:
  static constexpr bool kMakesFields = true;

  FieldSink(Shell& shell, Fields& fields) : shell_(shell), fields_(fields) {}

  void add_literal(std::string_view piece, bool quoted);
  void add_expanded(std::string_view piece, bool quoted) {
    if (quoted) {
      add_quoted(piece);
    } else {
      split(piece);
    }
  }
  void end_field() {
    if (has_wildcard_) expand_pathnames();
    field_ = nullptr;
    quoted_.clear();
    after_space_ = false;
  }

 private:
  struct Span {
    size_t begin;
    size_t length;
  };

  std::string& field() { return field_ ? *field_ : *(field_ = &fields_.add()); }
  void add_quoted(std::string_view piece);
  void split(std::string_view piece);
  void expand_pathnames();

  Shell& shell_;
  Fields& fields_;
  std::string* field_ = nullptr;  // null between fields
  std::vector<Span> quoted_;      // the quoted pieces of the field that a pattern would misread
  bool has_wildcard_ = false;
  bool after_space_ = false;  // white space ended the last field, and one delimiter may join it
};

}  // namespace lb::shell
