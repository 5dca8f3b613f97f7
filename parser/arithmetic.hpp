// Arithmetic expressions, compiled to steps for a stack machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "parser/context.hpp"
#include "parser/tree.hpp"

namespace lb::parser {

enum class Operation : uint8_t {
  // Push a value.
  Constant,
  Variable,
  Placeholder,
  Index,  // of the element that a later step loads or stores
  Duplicate,
  // Use the top value.
  Store,
  LoadElement,
  StoreElement,  // also removes the index beneath
  Discard,
  Negate,
  Not,
  Complement,
  Truth,
  // Go to the step whose index is the operand.
  Jump,
  PopAndJumpIfZero,
  JumpIfZeroElsePop,
  JumpIfNonzeroElsePop,
  // Replace the top two values.
  Power,
  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  BitAnd,
  BitXor,
  BitOr,
};

struct Subscript;

struct Instruction {
  Operation operation;
  int64_t operand = 0;
  Name* variable = nullptr;
  const Subscript* subscript = nullptr;
};

struct Expression {
  Sequence<Instruction, 4> steps;
  bool assigns = false;
  bool has_subscripts = false;
};

// Which of the two it is depends on the array.
struct Subscript {
  std::string_view key;
  Expression index;  // no steps if the text is no expression
};

// Stands, in text compiled at parse time, for a parameter whose value will be supplied as a number.
// No word can hold this byte.
constexpr char kPlaceholder = '\0';

// Returns null, or what is wrong with the text.
const char* compile_arithmetic(std::string_view text, const Context& context, Tree& tree,
                               Expression& expression);

// A decimal, octal, hexadecimal or BASE#DIGITS constant, with an optional sign and space around it.
// Like the operators, it wraps around at 64 bits.
std::optional<int64_t> parse_arithmetic_constant(std::string_view text);

}  // namespace lb::parser
