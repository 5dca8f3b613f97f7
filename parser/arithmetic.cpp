#include "parser/arithmetic.hpp"

#include "parser/characters.hpp"

namespace lb::parser {
namespace {

struct BinaryOperator {
  std::string_view text;
  int precedence;
  Operation operation;
  bool has_assignment_form;
};

// Longer spellings come before their prefixes.
constexpr BinaryOperator kBinaryOperators[] = {
    {"+", 9, Operation::Add, true},
    {"-", 9, Operation::Subtract, true},
    {"**", 11, Operation::Power, false},
    {"*", 10, Operation::Multiply, true},
    {"/", 10, Operation::Divide, true},
    {"%", 10, Operation::Remainder, true},
    {"<<", 8, Operation::ShiftLeft, true},
    {">>", 8, Operation::ShiftRight, true},
    {"<=", 7, Operation::LessEqual, false},
    {">=", 7, Operation::GreaterEqual, false},
    {"<", 7, Operation::Less, false},
    {">", 7, Operation::Greater, false},
    {"==", 6, Operation::Equal, false},
    {"!=", 6, Operation::NotEqual, false},
    {"&&", 2, Operation::JumpIfZeroElsePop, false},
    {"||", 1, Operation::JumpIfNonzeroElsePop, false},
    {"&", 5, Operation::BitAnd, true},
    {"^", 4, Operation::BitXor, true},
    {"|", 3, Operation::BitOr, true},
};

// Precedence climbing. After the first error the input counts as ended, which unwinds every rule.
class Compiler {
 public:
  Compiler(std::string_view text, const Context& context, Tree& tree, Expression& expression)
      : text_(text), context_(context), tree_(tree), expression_(expression) {}

  const char* compile() {
    skip(0);
    if (text_.empty()) {
      emit(Operation::Constant, 0);
    } else {
      comma_list();
    }
    if (!text_.empty()) fail("expected an operator");
    return error_;
  }

 private:
  using Rule = void (Compiler::*)();

  void comma_list() {
    assignment();
    while (take(",")) {
      emit(Operation::Discard);
      assignment();
    }
  }

  void assignment() {
    const std::string_view start = text_;
    const std::string_view name = take_name();
    const BinaryOperator* compound = name.empty() ? nullptr : next_operator();
    if (compound && compound->has_assignment_form &&
        text_.substr(compound->text.size()).starts_with('=')) {
      skip(compound->text.size() + 1);
      emit(Operation::Variable, name);
      descend(&Compiler::assignment);
      emit(compound->operation);
      emit(Operation::Store, name);
    } else if (!name.empty() && !compound && take("=")) {
      descend(&Compiler::assignment);
      emit(Operation::Store, name);
    } else {
      text_ = start;
      conditional();
    }
  }

  void conditional() {
    binary(1);
    if (!take("?")) return;
    const size_t to_else = emit(Operation::PopAndJumpIfZero);
    descend(&Compiler::comma_list);
    const size_t to_end = emit(Operation::Jump);
    if (!take(":")) fail("expected ':'");
    land(to_else);
    descend(&Compiler::assignment);
    land(to_end);
  }

  void binary(int lowest_precedence) {
    unary();
    while (const BinaryOperator* found = next_operator()) {
      if (found->precedence < lowest_precedence) return;
      skip(found->text.size());
      if (found->operation == Operation::Power) {
        descend(&Compiler::exponent);
        emit(Operation::Power);
      } else if (found->operation > Operation::Power) {
        binary(found->precedence + 1);
        emit(found->operation);
      } else {
        const size_t short_circuit = emit(found->operation);
        binary(found->precedence + 1);
        land(short_circuit);
        emit(Operation::Truth);
      }
    }
  }

  void exponent() { binary(11); }

  void unary() {
    if (prefix_increment()) return;
    const char sign = text_.empty() ? ' ' : text_.front();
    if (sign != '+' && sign != '-' && sign != '!' && sign != '~') return primary();
    skip(1);
    descend(&Compiler::unary);
    if (sign == '-') emit(Operation::Negate);
    if (sign == '!') emit(Operation::Not);
    if (sign == '~') emit(Operation::Complement);
  }

  void primary() {
    if (take("(")) {
      descend(&Compiler::comma_list);
      if (!take(")")) fail("expected ')'");
    } else if (text_.starts_with(kPlaceholder)) {
      skip(1);
      emit(Operation::Placeholder, placeholders_++);
    } else if (const std::string_view name = take_name(); !name.empty()) {
      variable(name);
    } else {
      constant();
    }
  }

  void variable(std::string_view name) {
    emit(Operation::Variable, name);
    const std::string_view start = text_;
    const int step = take_increment();
    if (step == 0) return;
    if (!text_.empty() && (is_name_char(text_[0]) || text_[0] == '(' || text_[0] == kPlaceholder)) {
      text_ = start;  // x--1 subtracts a negative number
      return;
    }
    add_to(name, step);
    emit(Operation::Discard);
  }

  void constant() {
    size_t length = 0;
    while (length < text_.size() && is_name_char(text_[length])) ++length;
    const auto value = parse_arithmetic_constant(text_.substr(0, length));
    if (!value) return fail(length == 0 ? "expected a number or a name" : "invalid number");
    skip(length);
    emit(Operation::Constant, *value);
  }

  bool prefix_increment() {
    const std::string_view start = text_;
    const int step = take_increment();
    const std::string_view name = step == 0 ? "" : take_name();
    if (name.empty()) {
      text_ = start;
    } else {
      add_to(name, step);
    }
    return !name.empty();
  }

  int take_increment() { return take("++") ? 1 : take("--") ? -1 : 0; }

  void add_to(std::string_view name, int step) {
    emit(Operation::Variable, name);
    emit(Operation::Constant, step);
    emit(Operation::Add);
    emit(Operation::Store, name);
  }

  void descend(Rule rule) {
    if (++depth_ > kMaxNesting || context_.stack.exhausted()) fail("nested too deeply");
    if (!error_) (this->*rule)();
    --depth_;
  }

  const BinaryOperator* next_operator() const {
    if (text_.empty()) return nullptr;
    for (const BinaryOperator& candidate : kBinaryOperators) {
      if (text_[0] == candidate.text[0] && text_.starts_with(candidate.text)) return &candidate;
    }
    return nullptr;
  }

  std::string_view take_name() {
    const std::string_view name = text_.substr(0, name_length(text_));
    skip(name.size());
    return name;
  }

  bool take(std::string_view token) {
    if (!text_.starts_with(token)) return false;
    skip(token.size());
    return true;
  }

  void skip(size_t length) {
    while (length < text_.size() && is_space(text_[length])) ++length;
    text_.remove_prefix(length);
  }

  size_t emit(Operation operation, int64_t operand = 0) {
    expression_.steps.push_back(tree_, {operation, operand});
    return expression_.steps.size() - 1;
  }

  void emit(Operation operation, std::string_view name) {
    expression_.steps.push_back(tree_, {operation, 0, tree_.hold(context_.names.intern(name))});
    expression_.assigns |= operation == Operation::Store;
  }

  void land(size_t jump) {
    expression_.steps[jump].operand = static_cast<int64_t>(expression_.steps.size());
  }

  void fail(const char* message) {
    if (!error_) error_ = message;
    text_ = {};
  }

  std::string_view text_;
  const Context& context_;
  Tree& tree_;
  Expression& expression_;
  const char* error_ = nullptr;
  int depth_ = 0;
  int placeholders_ = 0;
};

}  // namespace

const char* compile_arithmetic(std::string_view text, const Context& context, Tree& tree,
                               Expression& expression) {
  return Compiler(text, context, tree, expression).compile();
}

std::optional<int64_t> parse_arithmetic_constant(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  unsigned base = text.starts_with('0') ? 8 : 10;
  if (base == 8 && text.size() > 1 && (text[1] == 'x' || text[1] == 'X')) {
    base = 16;
    text.remove_prefix(2);
  }
  if (text.empty()) return std::nullopt;
  uint64_t value = 0;
  for (const char c : text) {
    const unsigned digit = digit_value(c);
    if (digit >= base) return std::nullopt;
    value = value * base + digit;
  }
  return static_cast<int64_t>(negative ? -value : value);
}

}  // namespace lb::parser
