// The actions for the commands that come from bash.
#include "parser/tree_builder.hpp"
#include "parser/word_analysis.hpp"
#include "parser/word_grammar.hpp"

namespace lb::parser {
namespace {

bool is_unary_test(std::string_view text) {
  return text.size() == 2 && text[0] == '-' &&
         std::string_view("abcdefghknoprstuvwxzGLNORS").find(text[1]) != std::string_view::npos;
}

Test::Form binary_form(std::string_view op) {
  const auto among = [op](std::initializer_list<std::string_view> all) {
    return std::ranges::find(all, op) != all.end();
  };
  if (among({"==", "=", "!="})) return Test::Form::Pattern;
  if (among({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})) return Test::Form::Numbers;
  if (among({"<", ">", "-ef", "-nt", "-ot"})) return Test::Form::Binary;
  return op == "=~" ? Test::Form::Regex : Test::Form::Text;
}

// The expressions between the semicolons of "for ((…))".
std::vector<Word> split_at_semicolons(const Word& text, Tree& tree) {
  std::vector<Word> words(1);
  for (const WordPart& part : text.parts) {
    if (part.kind != WordPart::Kind::Literal) {
      words.back().parts.push_back(tree, part);
      continue;
    }
    for (std::string_view rest = part.text();; words.emplace_back()) {
      const std::string_view piece = rest.substr(0, rest.find(';'));
      if (!piece.empty()) words.back().parts.push_back(tree, {part.kind, part.quoted, piece});
      if (piece.size() == rest.size()) break;
      rest.remove_prefix(piece.size() + 1);
    }
  }
  return words;
}

}  // namespace

// If the next token is the first of "((" and arithmetic follows, consumes all of that.
const Arithmetic* TreeBuilder::take_double_parentheses() {
  if (!is_before(TokenKind::OpenParen)) return nullptr;
  Word word;
  WordBuilder builder(lexer_, word);
  if (!parse_arithmetic_after_parenthesis(builder)) return nullptr;
  lexer_.consume();
  return &word.parts[0].as<Arithmetic>();
}

bool TreeBuilder::take_arithmetic_command() {
  const int line = lexer_.peek().line;
  const Arithmetic* expression = context().dialect.posix ? nullptr : take_double_parentheses();
  if (expression) push<ArithmeticCommand>(line).expression = expression;
  return expression != nullptr;
}

bool TreeBuilder::take_loop_expressions() {
  const Arithmetic* all = take_double_parentheses();
  if (!all) return false;
  const int line = pop()->line;
  const std::vector<Word> words = split_at_semicolons(all->text, tree_);
  if (words.size() != 3) throw SyntaxError{line, "expected three expressions in 'for ((…))'"};
  auto& loop = push<ArithmeticFor>(line);
  loop.start = &make_arithmetic(words[0], context(), tree_);
  loop.step = &make_arithmetic(words[2], context(), tree_);
  const bool endless = std::ranges::all_of(words[1].parts, [](const WordPart& part) {
    return part.kind == WordPart::Kind::Literal && std::ranges::all_of(part.text(), is_space);
  });
  if (!endless) loop.condition = &make_arithmetic(words[1], context(), tree_);
  return true;
}

bool TreeBuilder::take_function_name() {
  const Token& token = lexer_.peek();
  if (!token.is_word() || token.word.bare_text().empty()) return false;
  top<FunctionDefinition>().name = tree_.hold(context().names.intern(token.word.bare_text()));
  top<FunctionDefinition>().tree = &tree_;
  lexer_.consume();
  return true;
}

// In "function f ( a )" the parenthesis opens the body.
void TreeBuilder::skip_empty_parentheses() {
  if (!is_before(TokenKind::OpenParen)) return;
  const std::string_view rest = cursor().verbatim();
  if (rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())).starts_with(')')) {
    lexer_.consume();
    take(TokenKind::CloseParen);
  }
}

bool TreeBuilder::take_text(std::string_view text) {
  const Token& token = lexer_.peek();
  if (!token.is_word() || token.word.bare_text() != text) return false;
  lexer_.consume();
  return true;
}

void TreeBuilder::take_time_options() {
  top<Timed>().portable = take_text("-p");
  take_text("--");
}

Word TreeBuilder::take_test_operand(Lexer::Mode mode) {
  lexer_.expect(mode);
  Token& token = lexer_.peek();
  if ((!token.is_word() && token.kind != TokenKind::IoNumber) || token.word.bare_text() == "]]")
    fail("an operand");
  lexer_.consume();
  finish(token.word, tree_);
  return token.word;
}

void TreeBuilder::take_test() {
  Test& test = push<Test>(lexer_.peek().line);
  test.left = take_test_operand(Lexer::Mode::Ordinary);
  if (is_unary_test(test.left.bare_text())) {
    test.form = Test::Form::Unary;
    test.op = test.left.bare_text();
    test.left = take_test_operand(Lexer::Mode::Ordinary);
    return;
  }
  const Token& next = lexer_.peek();
  const std::string_view op = next.is_word() ? next.word.bare_text() : spelling(next.kind);
  test.form = binary_form(op);
  if (test.form == Test::Form::Text) return;
  test.op = op;
  lexer_.consume();
  const Word right =
      take_test_operand(test.form == Test::Form::Regex ? Lexer::Mode::Regex : Lexer::Mode::Pattern);
  test.right =
      test.form == Test::Form::Pattern ? make_pattern_word(right, true, tree_) : PatternWord{right};
}

void TreeBuilder::refuse_coprocess() {
  throw SyntaxError{lexer_.peek().line, "bash's coproc is not supported"};
}

}  // namespace lb::parser
