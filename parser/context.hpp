#pragma once

#include <map>
#include <string>

#include "parser/limits.hpp"
#include "parser/names.hpp"

namespace lb::parser {

using Aliases = std::map<std::string, std::string, std::less<>>;

// The options that bear on syntax.
struct Dialect {
  bool posix = false;  // leaves out what would give a POSIX script another meaning
  bool braceexpand = true;
  bool extglob = false;
  bool tilde_after_equals = false;  // in any argument, as in `make PREFIX=~/local`
};

// What parsing needs from the shell.
struct Context {
  NameTable& names;
  const Aliases& aliases;
  const Dialect& dialect;
  StackGuard stack;
  int nesting = 0;
};

struct SyntaxError {
  int line;
  std::string message;
};

// Counts one level of nesting while it lives.
class NestingLevel {
 public:
  NestingLevel(Context& context, int line) : context_(context) {
    if (context.nesting >= kMaxNesting || context.stack.exhausted()) refuse(line);
    ++context.nesting;
  }
  NestingLevel(const NestingLevel&) = delete;
  ~NestingLevel() { --context_.nesting; }

 private:
  [[noreturn, gnu::noinline]] void refuse(int line) const {
    throw SyntaxError{line, context_.nesting >= kMaxNesting
                                ? "nested more than " + std::to_string(kMaxNesting) + " levels deep"
                                : "nested too deeply for the stack"};
  }

  Context& context_;
};

}  // namespace lb::parser
