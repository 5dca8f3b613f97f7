#include "parser/tree_builder.hpp"

#include <algorithm>
#include <charconv>

#include "parser/assignment_words.hpp"
#include "parser/characters.hpp"
#include "parser/word_analysis.hpp"

namespace lb::parser {

void TreeBuilder::fail(TokenKind expected) {
  lexer_.fail("'" + std::string(spelling(expected)) + "'");
}

Command* TreeBuilder::pop() {
  return std::exchange(top_, below_.empty() ? nullptr : below_.pop_back());
}

// Adds the top command to the Node beneath it, which is first made of what is there if need be.
template <typename Node>
void TreeBuilder::join(Sequence<Command*, 2> Node::*members) {
  Command* last = pop();
  if (top_->kind != Node::kKind) {
    Command* first = pop();
    (push<Node>(first->line).*members).push_back(tree_, first);
  }
  (top<Node>().*members).push_back(tree_, last);
}

template <typename Node>
void TreeBuilder::wrap(Command*& command) {
  Node& wrapper = tree_.make<Node>();
  wrapper.line = command->line;
  wrapper.body = std::exchange(command, &wrapper);
}

const Word& TreeBuilder::finished(Word& word) {
  finish(word, tree_);
  return word;
}

const Word& TreeBuilder::finished_argument(Word& word) {
  finish_argument(word, context(), tree_);
  return word;
}

bool TreeBuilder::is_before_compound_command() {
  using enum TokenKind;
  const TokenKind kind = lexer_.peek().kind;
  return kind == If || kind == OpenBrace || kind == For || kind == Case || kind == While ||
         kind == Until || kind == OpenParen || kind == DoubleBracket || kind == Select;
}

bool TreeBuilder::open_simple_command() {
  const Token& token = lexer_.peek();
  // Within a pipeline, `time` is the program.
  if (token.kind != TokenKind::Word && token.kind != TokenKind::IoNumber &&
      token.kind != TokenKind::IoVariable && token.kind != TokenKind::Time &&
      !token.is_redirection()) {
    return false;
  }
  push<SimpleCommand>(token.line);
  expects_name_ = true;
  declares_ = false;
  return true;
}

bool TreeBuilder::take_assignment() {
  Token& token = lexer_.peek();
  const auto assignment =
      token.kind == TokenKind::Word ? as_assignment(token.word, lexer_) : std::nullopt;
  if (!assignment) return false;
  top<SimpleCommand>().assignments.push_back(tree_, *assignment);
  lexer_.consume();
  return true;
}

void TreeBuilder::add_command_word(Word& word) {
  auto& command = top<SimpleCommand>();
  if (declares_ && as_assignment(word, lexer_)) {
    mark_assignment_tildes(word, word.parts[0].text().find('=') + 1, tree_);
    command.has_array_operands |= array_ending(word) != nullptr;
    analyse(word);
    if (word.shape == Word::Shape::General) word.shape = Word::Shape::OneField;
    command.words.push_back(tree_, word);
    return;
  }
  if (array_ending(word))
    throw SyntaxError{cursor().line(), "a list in parentheses can only be assigned"};
  const Word& added = command.words.push_back(tree_, finished_argument(word));
  if (!std::exchange(expects_name_, false) || added.shape != Word::Shape::Constant) return;
  const std::string_view name = added.parts[0].text();
  if (command.words.size() == 1) command.name = tree_.hold(context().names.intern(name));
  expects_name_ = name == "command" || name == "builtin";
  declares_ = name == "export" || name == "readonly" || name == "local" || name == "declare" ||
              name == "typeset";
}

bool TreeBuilder::open_function() {
  const auto& command = top<SimpleCommand>();
  if (!is_before(TokenKind::OpenParen) || !command.assignments.empty() ||
      !command.redirections.empty() || !command.name || command.words[0].bare_text().empty()) {
    return false;
  }
  lexer_.consume();
  pop();
  auto& definition = push<FunctionDefinition>(command.line);
  definition.name = command.name;
  definition.tree = &tree_;
  return true;
}

bool TreeBuilder::take_redirection_operator() {
  using enum TokenKind;
  int fd = -1;
  Name* fd_variable = nullptr;
  if (is_before(IoNumber) || is_before(IoVariable)) {
    const std::string_view text = lexer_.peek().word.bare_text();
    if (is_before(IoVariable))
      fd_variable = tree_.hold(context().names.intern(text.substr(1, text.size() - 2)));
    std::from_chars(text.begin(), text.end(), fd);
    lexer_.consume();
  }
  if (!lexer_.peek().is_redirection()) return false;
  TokenKind op = redirection_operator_ = lexer_.peek().kind;
  lexer_.consume();
  if (op > DoubleLess)
    op = op == AndGreat ? Great : op == AndDoubleGreat ? DoubleGreat : DoubleLess;
  if (fd < 0) fd = spelling(op).front() == '<' ? 0 : 1;
  const int kind = static_cast<int>(op) - static_cast<int>(Less);
  top_->redirections.push_back(tree_,
                               {static_cast<Redirection::Kind>(kind), fd, nullptr, fd_variable});
  // In "2>&1>file" the 1 is this redirection's word.
  if (is_before(IoNumber) || is_before(IoVariable)) lexer_.peek().kind = Word;
  return true;
}

void TreeBuilder::set_redirection_target(Word& word) {
  Redirection& redirection = top_->redirections.back();
  redirection.target =
      redirection.kind == Redirection::Kind::HereDocument
          ? lexer_.expect_here_document(redirection_operator_ == TokenKind::DoubleLessDash)
          : &(tree_.make<Word>() = finished(word));
  if (redirection_operator_ >= TokenKind::AndGreat) copy_output_to_errors(*top_);
}

void TreeBuilder::copy_output_to_errors(Command& command) {
  Word& one = tree_.make<Word>();
  one.parts.push_back(tree_, {WordPart::Kind::Literal, false, "1"});
  analyse(one);
  command.redirections.push_back(tree_, {Redirection::Kind::CopyOutput, 2, &one});
}

void TreeBuilder::pipe_errors_too() {
  Command& stage = top_->kind == Pipeline::kKind ? *top<Pipeline>().stages.back() : *top_;
  if (stage.kind != FunctionDefinition::kKind) copy_output_to_errors(stage);
}

void TreeBuilder::join_pipeline() { join(&Pipeline::stages); }

void TreeBuilder::negate() { wrap<Negation>(top_); }

void TreeBuilder::join_and_or(bool on_success) {
  Command* last = pop();
  if (top_->kind != AndOr::kKind) {
    Command* first = pop();
    push<AndOr>(first->line).first = first;
  }
  top<AndOr>().links.push_back(tree_, {on_success, last});
}

void TreeBuilder::join_list() { join(&List::items); }

void TreeBuilder::send_to_background() {
  wrap<Background>(top_->kind == List::kKind ? top<List>().items.back() : top_);
}

void TreeBuilder::add_if_branch() {
  Command* body = pop();
  Command* condition = pop();
  top<If>().branches.push_back(tree_, {condition, body});
}

void TreeBuilder::set_else_part() {
  Command* body = pop();
  top<If>().otherwise = body;
}

void TreeBuilder::set_loop_condition(bool until) {
  Command* condition = pop();
  top<Loop>().condition = condition;
  top<Loop>().until = until;
}

bool TreeBuilder::take_loop_variable() {
  const Token& token = lexer_.peek();
  if (!token.is_word() || !is_name(token.word.bare_text())) return false;
  top<For>().variable = tree_.hold(context().names.intern(token.word.bare_text()));
  lexer_.consume();
  return true;
}

void TreeBuilder::add_loop_word(Word& word) {
  top<For>().words->push_back(tree_, finished_argument(word));
}

void TreeBuilder::set_case_subject(Word& word) { top<Case>().subject = finished(word); }

void TreeBuilder::add_case_pattern(Word& word) {
  top<Case>().items.back().patterns.push_back(
      tree_, make_pattern_word(finished(word), context().dialect.extglob, tree_));
}

void TreeBuilder::set_case_body() {
  Command* body = pop();
  top<Case>().items.back().body = body;
}

}  // namespace lb::parser
