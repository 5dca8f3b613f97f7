#include "parser/arithmetic.hpp"

#include "base/words.hpp"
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

// Up to base 36 case does not matter. Beyond, capitals follow the small letters, and then @ and _.
unsigned letter_value(char c, unsigned base) {
  if (c >= 'a' && c <= 'z') return c - 'a' + 10;
  if (c >= 'A' && c <= 'Z') return c - 'A' + (base <= 36 ? 10 : 36);
  return c == '@' ? 62 : c == '_' ? 63 : 64;
}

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
      descend(&Compiler::comma_list);
    }
    if (!text_.empty()) fail("expected an operator");
    return error_;
  }

 private:
  using Rule = void (Compiler::*)();
  // A variable or an element.
  struct Target {
    std::string_view name;
    std::optional<std::string_view> subscript_text;
    const Subscript* subscript = nullptr;
  };

  void comma_list() {
    assignment();
    while (take(",")) {
      emit(Operation::Discard);
      assignment();
    }
  }

  void assignment() {
    const std::string_view start = text_;
    Target target = take_target();
    const BinaryOperator* compound = target.name.empty() ? nullptr : next_operator();
    if (compound && compound->has_assignment_form &&
        text_.substr(compound->text.size()).starts_with('=')) {
      skip(compound->text.size() + 1);
      load_for_update(target);
      descend(&Compiler::assignment);
      emit(compound->operation);
      store(target);
    } else if (!target.name.empty() && !compound && take("=")) {
      locate(target);
      descend(&Compiler::assignment);
      store(target);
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
    } else if (Target target = take_target(); !target.name.empty()) {
      variable(target);
    } else {
      constant();
    }
  }

  void variable(Target& target) {
    const std::string_view start = text_;
    const int step = take_increment();
    // x--1 subtracts a negative number.
    if (step == 0 || (!text_.empty() &&
                      (is_name_char(text_[0]) || text_[0] == '(' || text_[0] == kPlaceholder))) {
      text_ = start;
      locate(target);
      return load(target);
    }
    add_to(target, step);
    emit(Operation::Constant, step);
    emit(Operation::Subtract);
  }

  void constant() {
    size_t length = 0;
    while (length < text_.size() &&
           (is_name_char(text_[length]) || text_[length] == '#' || text_[length] == '@'))
      ++length;
    const auto value = parse_arithmetic_constant(text_.substr(0, length));
    if (!value) return fail(length == 0 ? "expected a number or a name" : "invalid number");
    skip(length);
    emit(Operation::Constant, *value);
  }

  bool prefix_increment() {
    const std::string_view start = text_;
    const int step = take_increment();
    Target target = step == 0 ? Target{} : take_target();
    if (target.name.empty()) {
      text_ = start;
    } else {
      add_to(target, step);
    }
    return !target.name.empty();
  }

  int take_increment() { return take("++") ? 1 : take("--") ? -1 : 0; }

  void add_to(Target& target, int step) {
    load_for_update(target);
    emit(Operation::Constant, step);
    emit(Operation::Add);
    store(target);
  }

  // Pushes the index, if there is one.
  void locate(Target& target) {
    if (!target.subscript_text) return;
    auto& subscript = tree_.make<Subscript>();
    subscript.key = tree_.copy(*target.subscript_text);
    Compiler inner(subscript.key, context_, tree_, subscript.index);
    inner.depth_ = depth_;
    inner.placeholders_ = placeholders_;
    if (inner.compile()) subscript.index = {};
    placeholders_ += static_cast<int>(std::ranges::count(subscript.key, kPlaceholder));
    expression_.assigns |= subscript.index.assigns;
    expression_.has_subscripts = true;
    target.subscript = &subscript;
    emit(Operation::Index, target);
  }

  void load(const Target& target) {
    emit(target.subscript ? Operation::LoadElement : Operation::Variable, target);
  }

  void load_for_update(Target& target) {
    locate(target);
    if (target.subscript) emit(Operation::Duplicate);
    load(target);
  }

  void store(const Target& target) {
    emit(target.subscript ? Operation::StoreElement : Operation::Store, target);
    expression_.assigns = true;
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

  Target take_target() {
    size_t length = name_length(text_);
    Target target{text_.substr(0, length)};
    int depth = 0;
    for (size_t at = length; length > 0 && at < text_.size() && (depth > 0 || text_[at] == '[');
         ++at) {
      depth += (text_[at] == '[') - (text_[at] == ']');
      if (text_[at] == '\\') ++at;
      if (depth > 0) continue;
      target.subscript_text = text_.substr(length + 1, at - length - 1);
      length = at + 1;
      break;
    }
    skip(length);
    return target;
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

  void emit(Operation operation, const Target& target) {
    expression_.steps.push_back(
        tree_, {operation, 0, tree_.hold(context_.names.intern(target.name)), target.subscript});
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
  if (base == 10 && text.size() > 2 && (text[1] == '#' || text[2] == '#')) {
    const size_t digits = text[1] == '#' ? 1 : 2;
    base = to_number<unsigned>(text.substr(0, digits)).value_or(0);
    if (base < 2 || base > 64) return std::nullopt;
    text.remove_prefix(digits + 1);
  }
  if (text.empty()) return std::nullopt;
  uint64_t value = 0;
  for (const char c : text) {
    const unsigned digit = is_digit(c) ? c - '0' : letter_value(c, base);
    if (digit >= base) return std::nullopt;
    value = value * base + digit;
  }
  return static_cast<int64_t>(negative ? -value : value);
}

}  // namespace lb::parser
