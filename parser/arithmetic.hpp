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
  // Use the top value.
  Store,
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

struct Instruction {
  Operation operation;
  int64_t operand = 0;
  Name* variable = nullptr;
};

struct Expression {
  Sequence<Instruction> steps;
  bool assigns = false;
};

// Stands, in text compiled at parse time, for a parameter whose value will be supplied as a number.
// No word can hold this byte.
constexpr char kPlaceholder = '\0';

// Returns null, or what is wrong with the text.
const char* compile_arithmetic(std::string_view text, const Context& context, Tree& tree,
                               Expression& expression);

// A decimal, octal or hexadecimal constant, with an optional sign and space around it. Like the
// operators, it wraps around at 64 bits.
std::optional<int64_t> parse_arithmetic_constant(std::string_view text);

}  // namespace lb::parser
