#include "shell/expand/field_sink.hpp"

#include <algorithm>

#include "shell/expand/glob.hpp"

namespace lb::shell {

void FieldSink::add_literal(std::string_view piece, bool quoted) {
  if (quoted) return add_quoted(piece);
  has_wildcard_ |= std::ranges::any_of(
      piece, [](char c) { return c == '*' || c == '?' || c == '[' || c == '('; });
  field() += piece;
}

void FieldSink::add_quoted(std::string_view piece) {
  std::string& text = field();
  if (parser::has_pattern_characters(piece)) quoted_.push_back({text.size(), piece.size()});
  text += piece;
}

void FieldSink::split(std::string_view piece) {
  const Separators& separators = shell_.separators.current();
  while (!piece.empty()) {
    size_t length = 0;
    while (length < piece.size() && separators.kind_of(piece[length]) == Separators::kOrdinary) {
      ++length;
    }
    if (length > 0) {
      field() += piece.substr(0, length);
      piece.remove_prefix(length);
      if (piece.empty()) return;
    }
    const Separators::Match next = separators.match(piece);
    if (next.kind == Separators::kSpace) {
      if (field_) {
        end_field();
        after_space_ = true;
      }
    } else if (next.kind == Separators::kDelimiter) {
      if (!after_space_) field();
      end_field();
    } else {
      has_wildcard_ |= next.kind == Separators::kWildcard;
      field() += piece.substr(0, next.length);
    }
    piece.remove_prefix(next.length);
  }
}

void FieldSink::expand_pathnames() {
  has_wildcard_ = false;
  if (shell_.options.noglob) return;
  const auto pattern = shell_.string_pool.lease();
  const std::string_view text = *field_;
  size_t done = 0;
  for (const Span& span : quoted_) {
    *pattern += text.substr(done, span.begin - done);
    parser::append_pattern_literal(*pattern, text.substr(span.begin, span.length));
    done = span.begin + span.length;
  }
  *pattern += text.substr(done);

  // A pattern that matches nothing stays as it is.
  const auto original = shell_.string_pool.lease();
  original->swap(*field_);
  fields_.remove_last();
  const size_t before = fields_.size();
  const Options& options = shell_.options;
  const std::string_view ignored =
      options.posix ? std::string_view() : shell_.value_of("GLOBIGNORE").text();
  const bool found_none =
      glob(*pattern, options, shell_.locale, fields_, ignored) == Globbed::Nothing;
  if (found_none && options.failglob) throw Error{"no match for " + in_quotes(*original)};
  if (fields_.size() == before && !(found_none && options.nullglob)) fields_.add().swap(*original);
}

}  // namespace lb::shell
