#include "shell/expand/arithmetic.hpp"

#include <vector>

#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Operation;

[[noreturn, gnu::noinline]] void fail(const std::string& cause) {
  throw Error{std::string(kArithmeticError) + cause};
}

// Outside POSIX mode, a value that is no number is an expression.
[[gnu::noinline]] int64_t load(Shell& shell, const Place& place) {
  const Value& value = value_at(shell, place);
  if (const auto number = value.number()) return *number;
  if (!value.is_set() && shell.options.nounset && !place.has_subscript)
    throw unset_parameter(place.symbol->text);
  if (value.text().find_first_not_of(" \t\n") == std::string::npos) return 0;
  if (shell.options.posix)
    fail(place.symbol->text + " is " + in_quotes(value.text()) + ", which is not a number");
  const Override unexpanded(shell.expands_subscripts, true);
  return evaluate(shell, std::string(value.text()));
}

[[gnu::noinline]] int64_t load(Shell& shell, Symbol& symbol) {
  return load(shell, place_of(shell, symbol));
}

int64_t run(Shell& shell, const parser::Expression& expression, const int64_t* placeholders);

bool is_associative(Shell& shell, const parser::Instruction& step) {
  return place_of(shell, symbol_of(step.variable)).is_associative();
}

// As in `let 'a[$i]++'`. A dollar sign that an expansion has brought comes with a backslash.
std::optional<Place> expanded_element(Shell& shell, const parser::Instruction& step) {
  const std::string_view key = step.subscript->key;
  if (!shell.expands_subscripts || !step.subscript->index.steps.empty() ||
      key.find('$') == std::string_view::npos || key.find_first_of("\\'") != std::string_view::npos)
    return std::nullopt;
  return require_place(shell, step.variable->text + '[' + std::string(key) + ']');
}

[[gnu::noinline]] int64_t index_for(Shell& shell, const parser::Instruction& step,
                                    const int64_t* placeholders) {
  if (is_associative(shell, step)) return 0;
  if (const auto place = expanded_element(shell, step)) return place->index;
  if (step.subscript->index.steps.empty())
    fail(in_quotes(step.subscript->key) + " is not an index");
  require_stack(shell);
  return run(shell, step.subscript->index, placeholders);
}

Place element(Shell& shell, const parser::Instruction& step, int64_t index) {
  Place place = place_of(shell, symbol_of(step.variable));
  place.has_subscript = true;
  place.index = index;
  if (place.is_associative()) {
    if (auto expanded = expanded_element(shell, step)) return std::move(*expanded);
    const std::string_view key = step.subscript->key;
    const bool quoted = key.size() > 1 && (key[0] == '\'' || key[0] == '"') && key.back() == key[0];
    for (size_t i = quoted ? 1 : 0; i + (quoted ? 1 : 0) < key.size(); ++i) {
      place.key += key[key[i] == '\\' && i + 1 < key.size() ? ++i : i];
    }
  }
  return place;
}

[[gnu::noinline]] int64_t load_element(Shell& shell, const parser::Instruction& step,
                                       int64_t index) {
  return load(shell, element(shell, step, index));
}

[[gnu::noinline]] void store_element(Shell& shell, const parser::Instruction& step, int64_t index,
                                     int64_t number) {
  store(shell, element(shell, step, index), number);
}

uint64_t power(uint64_t base, int64_t exponent) {
  if (exponent < 0) fail("negative exponent");
  uint64_t result = 1;
  for (; exponent > 0; exponent >>= 1, base *= base) {
    if (exponent & 1) result *= base;
  }
  return result;
}

int64_t apply(Operation operation, int64_t a, int64_t b) {
  // Unsigned, since signed overflow is undefined.
  const auto left = static_cast<uint64_t>(a);
  const auto right = static_cast<uint64_t>(b);
  switch (operation) {
    case Operation::Power: return static_cast<int64_t>(power(left, b));
    case Operation::Multiply: return static_cast<int64_t>(left * right);
    case Operation::Divide:
    case Operation::Remainder:
      if (b == 0) fail("division by zero");
      if (b == -1) return operation == Operation::Divide ? static_cast<int64_t>(-left) : 0;
      return operation == Operation::Divide ? a / b : a % b;
    case Operation::Add: return static_cast<int64_t>(left + right);
    case Operation::Subtract: return static_cast<int64_t>(left - right);
    case Operation::ShiftLeft: return a << (b & 63);
    case Operation::ShiftRight: return a >> (b & 63);
    case Operation::Less: return a < b;
    case Operation::LessEqual: return a <= b;
    case Operation::Greater: return a > b;
    case Operation::GreaterEqual: return a >= b;
    case Operation::Equal: return a == b;
    case Operation::NotEqual: return a != b;
    case Operation::BitAnd: return a & b;
    case Operation::BitXor: return a ^ b;
    default: return a | b;
  }
}

// `stack` has room for a value from every step. The top value is kept out of it.
int64_t run(Shell& shell, std::span<const parser::Instruction> steps, const int64_t* placeholders,
            int64_t* stack) {
  int64_t top = 0;
  for (size_t next = 0; next < steps.size();) {
    const parser::Instruction& step = steps[next++];
    switch (step.operation) {
      case Operation::Constant: *stack++ = std::exchange(top, step.operand); break;
      case Operation::Placeholder: *stack++ = std::exchange(top, placeholders[step.operand]); break;
      case Operation::Variable: {
        Symbol& symbol = symbol_of(step.variable);
        const auto number = symbol.variable.value.number();
        *stack++ = std::exchange(top, number ? *number : load(shell, symbol));
        break;
      }
      case Operation::Store: set_variable(shell, symbol_of(step.variable), top); break;
      case Operation::Index:
        *stack++ = std::exchange(top, index_for(shell, step, placeholders));
        break;
      case Operation::Duplicate: *stack++ = top; break;
      case Operation::LoadElement: top = load_element(shell, step, top); break;
      case Operation::StoreElement: store_element(shell, step, *--stack, top); break;
      case Operation::Discard: top = *--stack; break;
      case Operation::Negate: top = apply(Operation::Subtract, 0, top); break;
      case Operation::Not: top = top == 0; break;
      case Operation::Complement: top = ~top; break;
      case Operation::Truth: top = top != 0; break;
      case Operation::Jump: next = step.operand; break;
      case Operation::PopAndJumpIfZero:
        if (std::exchange(top, *--stack) == 0) next = step.operand;
        break;
      case Operation::JumpIfZeroElsePop:
      case Operation::JumpIfNonzeroElsePop:
        if ((top == 0) == (step.operation == Operation::JumpIfZeroElsePop)) {
          next = step.operand;
        } else {
          top = *--stack;
        }
        break;
      default: top = apply(step.operation, *--stack, top);
    }
  }
  return top;
}

int64_t run(Shell& shell, const parser::Expression& expression, const int64_t* placeholders) {
  int64_t small_stack[64];
  std::vector<int64_t> large_stack;
  if (expression.steps.size() > std::size(small_stack)) large_stack.resize(expression.steps.size());
  return run(shell, expression.steps, placeholders,
             large_stack.empty() ? small_stack : large_stack.data());
}

std::optional<int64_t> number_in(Shell& shell, const parser::WordPart& part) {
  if (const Value* value = plain_variable(part)) return value->number();
  const auto& parameter = part.as<parser::Parameter>();
  Subject subject(shell, parameter);
  if (parameter.op == parser::Parameter::Operator::Length) return subject.length();
  return subject.is_list() ? std::nullopt : parser::parse_arithmetic_constant(subject.required());
}

// A key is text, so a number cannot stand in for a parameter in it.
bool has_keys(Shell& shell, const parser::Expression& expression) {
  return expression.has_subscripts &&
         std::ranges::any_of(expression.steps, [&](const parser::Instruction& step) {
           return step.operation == Operation::Index &&
                  (is_associative(shell, step) || has_keys(shell, step.subscript->index));
         });
}

// False unless every parameter in the text is a number.
bool fill_placeholders(Shell& shell, const parser::Word& text, int64_t* placeholders) {
  for (const parser::WordPart& part : text.parts) {
    if (part.kind == parser::WordPart::Kind::Literal) continue;
    const auto number = number_in(shell, part);
    if (!number) return false;
    *placeholders++ = *number;
  }
  return true;
}

[[gnu::noinline]] int64_t expand_and_evaluate(Shell& shell, const parser::Word& word) {
  require_stack(shell);
  const auto text = shell.string_pool.lease();
  expand_keeping_keys(shell, word, *text);
  return evaluate(shell, *text);
}

}  // namespace

int64_t evaluate(Shell& shell, std::string_view text) {
  if (const auto number = parser::parse_arithmetic_constant(text)) return *number;
  require_stack(shell);
  parser::Tree tree;
  parser::Expression expression;
  if (const char* cause = parser::compile_arithmetic(text, shell.parsing, tree, expression)) {
    fail(std::string(cause) + " in " + in_quotes(text));
  }
  return run(shell, expression, nullptr);
}

int64_t evaluate(Shell& shell, const parser::Arithmetic& arithmetic) {
  int64_t placeholders[parser::Arithmetic::kMaxPlaceholders];
  if (!arithmetic.compiled.steps.empty() &&
      (!arithmetic.has_placeholders || (!has_keys(shell, arithmetic.compiled) &&
                                        fill_placeholders(shell, arithmetic.text, placeholders)))) {
    return run(shell, arithmetic.compiled, placeholders);
  }
  return expand_and_evaluate(shell, arithmetic.text);
}

}  // namespace lb::shell
