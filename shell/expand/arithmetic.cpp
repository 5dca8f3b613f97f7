#include "shell/expand/arithmetic.hpp"

#include <vector>

#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Operation;

[[noreturn, gnu::noinline]] void fail(const char* cause) {
  throw Error{std::string("arithmetic: ") + cause};
}

[[gnu::noinline]] int64_t value_of_non_number(const Shell& shell, const Symbol& symbol) {
  const Value& value = symbol.variable.value;
  if (!value.is_set() && shell.options.nounset) throw unset_parameter(symbol.text);
  if (value.text().find_first_not_of(" \t\n") == std::string::npos) return 0;
  throw Error{"arithmetic: " + symbol.text + " is '" + value.text() + "', which is not a number"};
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
        const Symbol& symbol = symbol_of(step.variable);
        const auto number = symbol.variable.value.number();
        *stack++ = std::exchange(top, number ? *number : value_of_non_number(shell, symbol));
        break;
      }
      case Operation::Store: shell.variables.change(symbol_of(step.variable)).set(top); break;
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
  if (parameter.op == parser::Parameter::Operator::Length) return length_of(shell, parameter);
  return parser::parse_arithmetic_constant(ParameterText(shell, parameter).required());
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
  expand_text(shell, word.parts, *text);
  parser::Tree tree;
  parser::Expression expression;
  if (const char* cause = parser::compile_arithmetic(*text, shell.parsing, tree, expression)) {
    throw Error{"arithmetic: " + std::string(cause) + " in " + in_quotes(*text)};
  }
  return run(shell, expression, nullptr);
}

}  // namespace

int64_t evaluate(Shell& shell, const parser::Arithmetic& arithmetic) {
  int64_t placeholders[parser::Arithmetic::kMaxPlaceholders];
  if (!arithmetic.compiled.steps.empty() &&
      (!arithmetic.has_placeholders || fill_placeholders(shell, arithmetic.text, placeholders))) {
    return run(shell, arithmetic.compiled, placeholders);
  }
  return expand_and_evaluate(shell, arithmetic.text);
}

}  // namespace lb::shell
