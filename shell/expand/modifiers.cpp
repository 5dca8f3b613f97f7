#include "shell/expand/modifiers.hpp"

#include <cwctype>

#include "parser/escapes.hpp"
#include "parser/quote.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/array_values.hpp"
#include "shell/expand/expand.hpp"
#include "shell/line/prompt_text.hpp"

namespace lb::shell {
namespace {

using Operator = parser::Parameter::Operator;
constexpr size_t kNone = std::string_view::npos;

void append_literal_replacement(std::string& replacement, std::string_view text) {
  for (const char c : text) {
    if (c == '&' || c == '\\') replacement += '\\';
    replacement += c;
  }
}

}  // namespace

void append_in_case(std::string_view text, bool upper, parser::Charset& charset, std::string& out) {
  while (!text.empty()) {
    const parser::Character character = parser::first_character(text, charset);
    if (character.code < parser::kRawByte) {
      parser::append_utf8(out,
                          upper ? std::towupper(character.code) : std::towlower(character.code));
    } else {
      out += text.front();
    }
    text.remove_prefix(character.length);
  }
}

Modifier::Modifier(Shell& shell, const parser::Parameter& parameter, const Subject& subject)
    : shell_(shell), parameter_(parameter), subject_(subject), result_(shell.string_pool) {
  if (parameter.replaces())
    expand_escaped(shell, parameter.details->replacement, append_literal_replacement, replacement_);
  if (parameter.has_pattern())
    pattern_ = &expand_pattern(shell, parameter.operand, shell.options.extglob,
                               parameter.replaces() && shell.options.nocasematch);
  if (parameter.op == Operator::Substring) {
    offset_ = evaluate(shell, *parameter.details->offset);
    if (parameter.details->length) length_ = evaluate(shell, *parameter.details->length);
  }
}

std::vector<std::string_view> Modifier::items_of(Subject& subject) const {
  return parameter_.op == Operator::Substring ? subject.items(offset_, length_) : subject.items();
}

std::string_view Modifier::apply(std::string_view text) {
  const Operator op = parameter_.op;
  if (op == Operator::ShortestPrefix || op == Operator::LongestPrefix) {
    const size_t length =
        pattern_->prefix_length(text, op == Operator::LongestPrefix, shell_.locale);
    return length == kNone ? text : text.substr(length);
  }
  if (op == Operator::ShortestSuffix || op == Operator::LongestSuffix) {
    return text.substr(0,
                       pattern_->suffix_start(text, op == Operator::LongestSuffix, shell_.locale));
  }
  if (op == Operator::Substring) return subject_.is_list() ? text : substring(text);
  if (op < Operator::ShortestPrefix) return text;
  result_->clear();
  if (parameter_.replaces()) {
    replace(text);
  } else if (op == Operator::Transform) {
    transform(text);
  } else {
    change_case(text);
  }
  return *result_;
}

std::string_view Modifier::substring(std::string_view text) const {
  CharacterIndex& characters = subject_.characters(text);
  const int64_t start = offset_ < 0 ? offset_ + static_cast<int64_t>(characters.count()) : offset_;
  if (start < 0) return "";
  text.remove_prefix(characters.offset_of(start));
  const int64_t length = length_ < 0 && !text.empty()
                             ? length_ + static_cast<int64_t>(characters.count()) - start
                             : length_;
  if (length < 0 && !text.empty()) throw Error{"a substring ends before it starts"};
  if (length >= std::ssize(text)) return text;
  return text.substr(0, parser::bytes_of_characters(text, length, shell_.locale));
}

void Modifier::append_replacement(std::string_view match) {
  for (size_t i = 0; i < replacement_.size(); ++i) {
    const char c = replacement_[i];
    if (c == '&') {
      *result_ += match;
    } else {
      const char next = replacement_[i + 1];
      *result_ += c == '\\' && (next == '&' || next == '\\') ? replacement_[++i] : c;
    }
  }
}

void Modifier::replace(std::string_view text) {
  const Operator op = parameter_.op;
  const bool is_empty = pattern_->is_literal() && pattern_->literals().empty();
  size_t done = 0;
  do {
    parser::Pattern::Range match;
    if (op == Operator::ReplacePrefix)
      match = {0, pattern_->prefix_length(text, true, shell_.locale)};
    if (op == Operator::ReplaceSuffix)
      match = {pattern_->suffix_start(text, true, shell_.locale), text.size()};
    if (op <= Operator::ReplaceAll && !is_empty) match = pattern_->find(text, done, shell_.locale);
    if (match.begin == kNone || match.end == kNone) break;
    *result_ += text.substr(done, match.begin - done);
    append_replacement(text.substr(match.begin, match.end - match.begin));
    done = match.end;
    if (match.begin == match.end && done < text.size()) {  // or it would match there for ever
      done += parser::first_character(text.substr(done), shell_.locale).length;
      *result_ += text.substr(match.end, done - match.end);
    }
  } while (op == Operator::ReplaceAll && done < text.size());
  *result_ += text.substr(done);
}

void Modifier::change_case(std::string_view text) {
  const Operator op = parameter_.op;
  const bool any_character = parameter_.operand.word.parts.empty();
  while (!text.empty()) {
    const std::string_view character =
        text.substr(0, parser::first_character(text, shell_.locale).length);
    text.remove_prefix(character.size());
    if (any_character || pattern_->matches(character, shell_.locale)) {
      append_in_case(character, op <= Operator::UpperAll, shell_.locale, *result_);
    } else {
      *result_ += character;
    }
    if (op == Operator::UpperFirst || op == Operator::LowerFirst) break;
  }
  *result_ += text;
}

void Modifier::transform(std::string_view text) {
  const std::string_view letter = parameter_.operand.word.bare_text();
  const Place* place = subject_.place();
  if (letter == "Q") {
    *result_ = parser::quoted_on_one_line(text);
  } else if (letter == "E") {
    parser::append_unescaped(text, parser::Escapes::DollarQuote, *result_);
    result_->resize(std::strlen(result_->c_str()));
  } else if (letter == "U" || letter == "L" || letter == "u") {
    const size_t length =
        letter == "u" ? parser::bytes_of_characters(text, 1, shell_.locale) : text.size();
    append_in_case(text.substr(0, length), letter != "L", shell_.locale, *result_);
    *result_ += text.substr(length);
  } else if (letter == "a") {
    if (place) *result_ = attribute_letters(place->symbol->variable);
  } else if (letter == "P") {
    *result_ = render_prompt_text(shell_, std::string(text));
  } else if (letter == "A" && !subject_.is_list()) {
    const std::string attributes = place ? attribute_letters(place->symbol->variable) : "";
    if (!attributes.empty()) *result_ = "declare -" + attributes + ' ';
    if (place) *result_ += place->symbol->text + '=' + parser::quoted_on_one_line(text);
  } else if (letter == "A" || letter == "K" || letter == "k") {
    throw Error{"bash's ${…@" + std::string(letter) + "} is not supported", kMisuse};
  } else {
    throw bad_substitution(parameter_);
  }
}

}  // namespace lb::shell
