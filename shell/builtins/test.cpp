// test and [.
#include "shell/builtins/builtins.hpp"
#include "shell/exec/primaries.hpp"

namespace lb::shell {
namespace {

bool is(std::string_view arg, std::string_view text) { return arg == text; }

// Expressions with -a, -o and parentheses, for when the number of arguments does not decide.
class Expression {
 public:
  Expression(Shell& shell, Args args) : shell_(shell), rest_(args) {}

  bool evaluate() {
    const bool result = disjunction();
    if (!rest_.empty()) throw Error{"unexpected '" + rest_[0] + "'", kMisuse};
    return result;
  }

 private:
  bool disjunction() {
    bool result = conjunction();
    while (take("-o")) result |= conjunction();
    return result;
  }

  bool conjunction() {
    bool result = negation();
    while (take("-a")) result &= negation();
    return result;
  }

  bool negation() {
    for (bool negated = false;; negated = !negated) {
      if (rest_.size() >= 3 && !(is(rest_[0], "(") && is(rest_[2], ")"))) {
        if (const auto result = test_binary(shell_, rest_[0], rest_[1], rest_[2]))
          return skip(3, *result != negated);
      }
      if (rest_.size() == 1 || !take("!")) return primary() != negated;
    }
  }

  bool primary() {
    if (rest_.empty()) throw Error{"an argument is missing", kMisuse};
    if (rest_.size() == 1) return skip(1, !rest_[0].empty());
    if (take("(")) {
      if (++depth_ > parser::kMaxNesting || shell_.parsing.stack.exhausted()) {
        throw Error{"parentheses are nested too deeply", kMisuse};
      }
      const bool result = disjunction();
      --depth_;
      if (!take(")")) throw Error{"a ')' is missing", kMisuse};
      return result;
    }
    if (const auto result = test_unary(shell_, rest_[0], rest_[1])) return skip(2, *result);
    return skip(1, !rest_[0].empty());
  }

  bool take(std::string_view token) {
    return !rest_.empty() && is(rest_[0], token) && skip(1, true);
  }

  bool skip(size_t count, bool result) {
    rest_ = rest_.subspan(count);
    return result;
  }

  Shell& shell_;
  Args rest_;
  int depth_ = 0;
};

bool test(Shell& shell, Args args) {
  if (args.size() <= 1) return !args.empty() && !args[0].empty();
  if (args.size() == 2) {
    if (const auto result = test_unary(shell, args[0], args[1])) return *result;
  } else if (args.size() == 3) {
    if (const auto result = test_binary(shell, args[0], args[1], args[2])) return *result;
    if (is(args[1], "-a")) return !args[0].empty() && !args[2].empty();
    if (is(args[1], "-o")) return !args[0].empty() || !args[2].empty();
  }
  if (args.size() <= 4) {
    if (is(args[0], "!")) return !test(shell, args.subspan(1));
    if (is(args[0], "(") && is(args.back(), ")"))
      return test(shell, args.subspan(1, args.size() - 2));
  }
  return Expression(shell, args).evaluate();
}

}  // namespace

Outcome builtin_test(Shell& shell, Args args) {
  return test(shell, args.subspan(1)) ? 0 : kFailure;
}

Outcome builtin_bracket(Shell& shell, Args args) {
  if (!is(args.back(), "]")) throw Error{"the closing ']' is missing", kMisuse};
  return builtin_test(shell, args.first(args.size() - 1));
}

}  // namespace lb::shell
