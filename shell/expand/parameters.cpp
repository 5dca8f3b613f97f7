#include "shell/expand/parameters.hpp"

#include <algorithm>

#include "parser/word_printer.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using parser::Parameter;

std::string operand_text(Shell& shell, const Parameter& parameter) {
  require_stack(shell);
  std::string text;
  expand_text(shell, parameter.operand.word.parts, text);
  return text;
}

}  // namespace

void Subject::resolve() {
  require_stack(shell_);
  if (kind_ == Kind::Indirect) return follow_pointer();
  if (kind_ == Kind::Names) return;
  Symbol& symbol = *place_.symbol;
  place_ = kind_ == Kind::Element ? place_of(shell_, symbol, *parameter_.details->subscript)
                                  : place_of(shell_, symbol);
  if (kind_ == Kind::Variable) kind_ = place_.all ? Kind::Elements : Kind::Element;
  if (place_.all && !special_) special_ = place_.all;
}

void Subject::follow_pointer() {
  const Parameter& pointer = *parameter_.details->pointer;
  if (pointer.kind == Kind::Variable &&
      symbol_of(pointer.variable).variable.kind == Variable::Kind::Reference) {
    made_.push_back(
        place_of(shell_, symbol_of(pointer.variable)).symbol->text);  // the name behind it
    return;
  }
  Subject source(shell_, pointer);
  std::string name;
  for (const std::string_view item :
       source.is_list() ? source.items() : std::vector{source.text().value_or("")}) {
    name.append(name.empty() ? "" : " ").append(item);
  }
  if (const auto position = parse_count(name)) {
    kind_ = Kind::Positional;
    position_ = *position;
  } else if (name.size() == 1 && parser::is_special_parameter(name[0])) {
    kind_ = Kind::Special;
    special_ = name[0];
  } else if (auto place = parse_place(shell_, name)) {
    place_ = std::move(*place);
    kind_ = place_.all ? Kind::Elements : Kind::Element;
    special_ = place_.all;
  } else if (!name.empty() ||
             (pointer.kind == Kind::Variable && !symbol_of(pointer.variable).variable.is_array())) {
    throw Error{"${" + print_name(parameter_) + "}: " + in_quotes(name) +
                " is not a variable name"};
  }
}

std::optional<std::string_view> Subject::text() {
  if (place_.symbol) {
    const Value& value =
        kind_ == Kind::Variable ? place_.symbol->variable.value : value_at(shell_, place_);
    if (!value.is_set()) return std::nullopt;
    return value.text();
  }
  if (kind_ == Kind::Special) return special();
  if (kind_ == Kind::Indirect)
    return made_.empty() ? std::nullopt : std::optional<std::string_view>(made_[0]);
  if (position_ == 0) return shell_.own_name;
  const auto arguments = shell_.positional.view();
  if (position_ > arguments.size()) return std::nullopt;
  return arguments[position_ - 1];
}

std::optional<std::string_view> Subject::special() {
  switch (special_) {
    case '#': return decimal_(std::ssize(shell_.positional.view()));
    case '?': return decimal_(shell_.status);
    case '$': return decimal_(shell_.pid);
    case '-': return made_.emplace_back(shell_.options.letters());
    default:
      if (shell_.last_background == 0) return std::nullopt;
      return decimal_(shell_.last_background);
  }
}

std::string_view Subject::required() {
  const auto found = text();
  if (!found && shell_.options.nounset) throw unset_parameter(print_name(parameter_));
  return found.value_or("");
}

// In a slice, $0 comes first.
void Subject::add_positional(std::optional<int64_t> offset, size_t most,
                             std::vector<std::string_view>& items) const {
  const auto all = shell_.positional.view();
  int64_t position = offset.value_or(1);
  if (position < 0) position += std::ssize(all) + 1;
  for (; position >= 0 && position <= std::ssize(all) && items.size() < most; ++position) {
    items.push_back(position == 0 ? shell_.own_name : all[position - 1]);
  }
}

void Subject::add_elements(int64_t offset, size_t most, std::vector<std::string_view>& items) {
  const Variable& variable = variable_at(shell_, place_);
  const Array* array = variable.array();
  if (offset < 0) offset += array ? array->end_index() : 1;
  if (offset < 0) return;
  const auto add = [&](int64_t index, const Value& value) {
    if (items.size() == most) return false;
    if (kind_ != Kind::Keys) {
      items.push_back(value.text());
    } else if (place_.is_associative()) {
      items.push_back(array->key_at(index));
    } else {
      made_.push_back(std::to_string(index));
    }
    return true;
  };
  if (array) {
    items.reserve(std::min(most, array->size()));
    array->for_each(add, offset);
  } else if (variable.value.is_set() && offset == 0) {
    add(0, variable.value);
  }
}

std::vector<std::string_view> Subject::items(std::optional<int64_t> offset, int64_t length) {
  if (length < 0)
    throw Error{"${" + print_name(parameter_) + "}: the length of a slice is negative"};
  std::vector<std::string_view> items;
  made_.clear();
  if (kind_ == Kind::Special) {
    add_positional(offset, length, items);
  } else if (kind_ == Kind::Names) {
    for (const Symbol* symbol : shell_.symbols.sorted(
             [](const Symbol& each) { return each.variable.has_value(); }, place_.symbol->text)) {
      items.push_back(symbol->text);
    }
  } else {
    add_elements(offset.value_or(0), length, items);
  }
  items.insert(items.end(), made_.begin(), made_.end());
  return items;
}

CharacterIndex& Subject::characters(std::string_view text) const {
  const bool is_stored = place_.symbol && place_.symbol->variable.kind != Variable::Kind::Computed;
  return shell_.character_indexes.of(text, is_stored ? place_.symbol->variable.stamp : 0);
}

int64_t Subject::length() {
  if (!is_list()) return static_cast<int64_t>(characters(required()).count());
  if (kind_ == Kind::Special) return std::ssize(shell_.positional.view());
  const Variable& variable = variable_at(shell_, place_);
  return variable.array() ? std::ssize(*variable.array()) : variable.value.is_set();
}

bool Subject::passes_test(bool quoted) {
  if (!is_list()) {
    const auto found = text();
    return found && !(parameter_.colon && found->empty());
  }
  const bool joined_by_nothing = quoted && is_starred() && shell_.separators.joiner().empty();
  const auto first = items({}, joined_by_nothing ? INT64_MAX : 2);
  if (!parameter_.colon) return !first.empty();
  return (first.size() > 1 && !joined_by_nothing) ||
         !std::ranges::all_of(first, &std::string_view::empty);
}

void Subject::assign_default() {
  if (!place_.symbol || is_list())
    throw Error{"$" + print_name(parameter_) + ": cannot be assigned in this way"};
  store(shell_, place_, operand_text(shell_, parameter_));
}

Error Subject::missing() {
  const std::string name = print_name(parameter_);
  if (!parameter_.operand.word.parts.empty())
    return {name + ": " + operand_text(shell_, parameter_)};
  return {unset_parameter(name).message + (parameter_.colon ? " or empty" : "")};
}

Error unset_parameter(const std::string& name) { return {name + ": parameter not set"}; }

Error bad_substitution(const Parameter& parameter) {
  return {"${" + print_name(parameter) + (parameter.colon ? ":" : "") +
          (parameter.op == Parameter::Operator::Transform ? "@" : "") +
          parser::print_word(parameter.operand.word) + "}: bad substitution"};
}

}  // namespace lb::shell
