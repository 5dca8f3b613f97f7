#include "shell/expand/array_values.hpp"

#include "parser/quote.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {

void expand_array(Shell& shell, const parser::ArrayLiteral& literal, ArrayValues& values) {
  for (const parser::Assignment& element : literal.elements) {
    if (!element.subscript) {
      expand_fields(shell, element.value, values.fields);
      continue;
    }
    ArrayValues::Subscript subscript{values.fields.size(), "", element.appends};
    expand_text(shell, element.subscript->text.parts, subscript.text);
    values.subscripts.push_back(std::move(subscript));
    expand_text(shell, element.value.parts, values.fields.add());
  }
}

void store_array(Shell& shell, Symbol& symbol, ArrayValues& values, bool appends) {
  Place next = place_of(shell, symbol);
  if (next.has_subscript) throw Error{symbol.text + ": an element cannot hold a list"};
  Symbol& target = *next.symbol;
  next.has_subscript = true;
  next.index = shell.variables.change_array(target, !appends).end_index();
  const auto fields = values.fields.view();
  auto subscript = values.subscripts.begin();
  for (size_t i = 0; i < fields.size(); ++i, ++next.index) {
    if (subscript != values.subscripts.end() && subscript->field == i) {
      next = place_of(shell, target, subscript->text);
      store(shell, next, fields[i], (subscript++)->appends);
    } else if (!next.is_associative()) {
      store(shell, next, fields[i]);
    } else if (values.subscripts.empty()) {  // keys and values by turns
      next.key = fields[i++];
      store(shell, next, i < fields.size() ? fields[i] : "");
    } else {
      throw Error{target.text + ": " + in_quotes(fields[i]) + " needs a subscript"};
    }
  }
}

std::string print_array(const Variable& variable) {
  const bool associative = variable.kind == Variable::Kind::Associative;
  std::string text = "(";
  variable.array()->for_each([&](int64_t index, const Value& value) {
    std::string key = associative ? variable.array()->key_at(index) : std::to_string(index);
    if (parser::quoted_if_needed(key) != key || key == "@") key = parser::double_quoted(key);
    text += '[' + key + "]=" + parser::double_quoted(value.text()) + ' ';
    return true;
  });
  if (!associative && text.ends_with(' ')) text.pop_back();
  return text + ')';
}

std::string attribute_letters(const Variable& variable) {
  using Kind = Variable::Kind;
  using Form = Variable::Form;
  const std::pair<bool, char> attributes[] = {{variable.kind == Kind::Indexed, 'a'},
                                              {variable.kind == Kind::Associative, 'A'},
                                              {variable.form == Form::Integer, 'i'},
                                              {variable.kind == Kind::Reference, 'n'},
                                              {variable.readonly, 'r'},
                                              {variable.exported, 'x'},
                                              {variable.form == Form::Lower, 'l'},
                                              {variable.form == Form::Upper, 'u'}};
  std::string letters;
  for (const auto& [has, letter] : attributes) {
    if (has) letters += letter;
  }
  return letters;
}

std::string print_declaration(Shell& shell, Symbol& symbol) {
  const Variable& variable = variable_at(shell, {&symbol});
  const std::string letters = attribute_letters(variable);
  const std::string head = "declare -" + (letters.empty() ? "-" : letters) + ' ' + symbol.text;
  if (variable.array()) return head + '=' + print_array(variable);
  if (variable.compound) return head + '=' + parser::double_quoted(variable.compound->target);
  return variable.value.is_set() ? head + '=' + parser::double_quoted(variable.value.text()) : head;
}

}  // namespace lb::shell
