// Scripts, arithmetic, patterns, quoting and escapes. Nothing is ever executed.
#include "../unit/parser/support.hpp"
#include "fuzz.hpp"
#include "parser/braces.hpp"
#include "parser/escapes.hpp"
#include "parser/printer.hpp"
#include "parser/quote.hpp"

namespace lb::fuzz {
namespace {

using namespace parser;
using test::Fixture;

constexpr size_t kNone = std::string_view::npos;

void print_and_parse(const Command& command, Fixture& fixture) {
  const std::string printed = print(command);
  try {
    const auto again = fixture.parse(printed);
    require(again.size() == 1, "a printed command is one command", printed);
    // The printer quotes a lone $, and ends a here-document's last line.
    if (printed.find("\\$") != kNone || test::dump(*again[0]) == test::dump(command)) return;
    require(print(*again[0]) == printed, "a printed command is read back", printed);
  } catch (const SyntaxError& error) {
    require(error.message.starts_with("nested"), "a printed command parses", printed);
  }
}

// As at the prompt, it goes on after an error.
void read_script(std::string_view text, const Dialect& dialect, const Aliases& aliases = {}) {
  Fixture fixture{.aliases = aliases, .dialect = dialect};
  Fixture without_aliases{.dialect = dialect};
  StringSource source(text);
  Parser parser(fixture.context, source);
  for (bool more = true; more;) {
    try {
      const auto command = parser.next_command();
      if ((more = command != nullptr)) print_and_parse(*command, without_aliases);
    } catch (const SyntaxError& error) {
      require(error.line >= 1 && !error.message.empty(), "an error has a line and a cause");
    }
    require(fixture.context.nesting == 0 && fixture.names.references() == 0,
            "a command leaves nothing behind");
  }
}

// The first three lines are the values of a, b and c.
void read_with_aliases(std::string_view text) {
  Aliases aliases;
  for (const char* name : {"a", "b", "c"}) {
    std::string& value = aliases[name] = take_line(text);
    std::ranges::replace(value, '\0', '\n');
  }
  read_script(text, {}, aliases);
}

void read_arithmetic(std::string_view text) {
  Fixture fixture;
  Tree tree;
  Expression expression;
  parse_arithmetic_constant(text);
  if (compile_arithmetic(text, fixture.context, tree, expression) != nullptr) return;
  for (const Instruction& step : expression.steps) {
    const bool jumps =
        step.operation >= Operation::Jump && step.operation <= Operation::JumpIfNonzeroElsePop;
    require(!jumps || (step.operand > &step - expression.steps.begin() &&
                       step.operand <= std::ssize(expression.steps)),
            "a jump goes forward, and stays within its expression");
  }
}

void expand_word(std::string_view text) {
  struct Enough {};
  Fixture fixture;
  int left = 50;
  try {
    const auto commands = fixture.parse(": " + std::string(take_line(text)));
    if (commands[0]->kind != Command::Kind::Simple) return;
    for (const Word& word : commands[0]->as<SimpleCommand>().words) {
      expand_braces(word, [&](const Word& /*each*/) {
        if (--left == 0) throw Enough();
      });
    }
  } catch (const SyntaxError&) {
  } catch (const Enough&) {
  }
}

struct Encoding final : Charset {
  explicit Encoding(bool is) : utf8(is) {}
  bool is_utf8() override { return utf8; }
  bool utf8;
};

// The first line is the pattern. Each quick way must agree with trying every piece of the text.
void match_pattern(std::string_view text) {
  constexpr size_t kLongestText = 16;
  const std::string_view source = take_line(text);
  text = text.substr(0, kLongestText);
  Pattern pattern;
  for (const bool extended : {false, true}) {
    pattern.compile(source, extended);
    Encoding utf8(true);
    for (const bool longest : {false, true}) {
      const size_t length = pattern.prefix_length(text, longest, utf8);
      const size_t start = pattern.suffix_start(text, longest, utf8);
      require(
          (length == kNone || length <= text.size()) && (start == kNone || start <= text.size()),
          "a match lies within the text");
    }
    pattern.find(text, 0, utf8);

    Encoding bytes(false);
    std::vector<size_t> lengths;
    std::vector<size_t> starts;
    for (size_t at = 0; at <= text.size(); ++at) {
      if (pattern.matches(text.substr(0, at), bytes)) lengths.push_back(at);
      if (pattern.matches(text.substr(at), bytes)) starts.push_back(at);
    }
    if (lengths.empty()) lengths = {kNone};
    if (starts.empty()) starts = {kNone};
    require(pattern.prefix_length(text, false, bytes) == lengths.front() &&
                pattern.prefix_length(text, true, bytes) == lengths.back() &&
                pattern.suffix_start(text, true, bytes) == starts.front() &&
                pattern.suffix_start(text, false, bytes) == starts.back(),
            "prefixes and suffixes are the shortest and longest that match");
  }
  std::string literal;
  append_pattern_literal(literal, source);
  pattern.compile(literal, true);
  require(pattern.is_literal() && pattern.literals() == source, "quoted text matches only itself");
}

void quote_and_unescape(std::string_view text) {
  for (const Escapes dialect : {Escapes::DollarQuote, Escapes::Format, Escapes::Argument,
                                Escapes::Echo, Escapes::PosixEcho}) {
    std::string out;
    append_unescaped(text, dialect, out);
  }
  text = text.substr(0, text.find('\0'));
  for (const auto quote :
       {single_quoted, quoted_if_needed, quoted_on_one_line, backslash_quoted, double_quoted}) {
    Fixture fixture;
    const auto commands = fixture.parse(": " + quote(text));
    const auto& words = commands.at(0)->as<SimpleCommand>().words;
    std::string read;
    for (const WordPart& part : words.back().parts) read += part.text();
    require(words.size() == 2 && words[1].shape != Word::Shape::Braces && read == text,
            "quoted bytes are read back", quote(text));
  }
}

constexpr Check kChecks[] = {
    {'b', [](std::string_view text) { read_script(text, {}); }},
    {'x', [](std::string_view text) { read_script(text, {.extglob = true}); }},
    {'s', [](std::string_view text) { read_script(text, {.posix = true, .braceexpand = false}); }},
    {'a', read_with_aliases},
    {'n', read_arithmetic},
    {'w', expand_word},
    {'p', match_pattern},
    {'q', quote_and_unescape}};

}  // namespace

std::span<const Check> checks() { return kChecks; }

}  // namespace lb::fuzz
