#include "parser/tree_builder.hpp"

#include <algorithm>
#include <charconv>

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
  mark_leading_tilde(word, tree_);
  analyse(word);
  return word;
}

bool TreeBuilder::is_before_compound_command() {
  using enum TokenKind;
  const TokenKind kind = lexer_.peek().kind;
  return kind == If || kind == OpenBrace || kind == For || kind == Case || kind == While ||
         kind == Until || kind == OpenParen;
}

bool TreeBuilder::open_simple_command() {
  const Token& token = lexer_.peek();
  if (token.kind != TokenKind::Word && token.kind != TokenKind::IoNumber &&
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
  const size_t length = token.kind == TokenKind::Word ? assigned_name_length(token.word) : 0;
  if (length == 0) return false;
  Word& value = token.word;
  const std::string_view head = value.parts.front().text();
  Name* variable = tree_.hold(context().names.intern(head.substr(0, length)));
  value.parts.front() = {WordPart::Kind::Literal, false, head.substr(length + 1)};
  if (head.size() == length + 1) value.parts.pop_front();
  mark_assignment_tildes(value, 0, tree_);
  analyse(value);
  top<SimpleCommand>().assignments.push_back(tree_, {variable, value});
  lexer_.consume();
  return true;
}

void TreeBuilder::add_command_word(Word& word) {
  auto& command = top<SimpleCommand>();
  if (const size_t length = declares_ ? assigned_name_length(word) : 0) {
    mark_assignment_tildes(word, length + 1, tree_);
    analyse(word);
    if (word.shape == Word::Shape::General) word.shape = Word::Shape::OneField;
    command.words.push_back(tree_, word);
    return;
  }
  const Word& added = command.words.push_back(tree_, finished(word));
  if (!std::exchange(expects_name_, false) || added.shape != Word::Shape::Constant) return;
  const std::string_view name = added.parts[0].text();
  if (command.words.size() == 1) command.name = tree_.hold(context().names.intern(name));
  expects_name_ = name == "command";
  declares_ = name == "export" || name == "readonly" || name == "local";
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
  if (is_before(IoNumber)) {
    const std::string_view digits = lexer_.peek().word.bare_text();
    std::from_chars(digits.begin(), digits.end(), fd);
    lexer_.consume();
  }
  if (!lexer_.peek().is_redirection()) return false;
  const TokenKind op = lexer_.peek().kind;
  lexer_.consume();
  if (fd < 0) fd = spelling(op).front() == '<' ? 0 : 1;
  strips_tabs_ = op == DoubleLessDash;
  const int kind = static_cast<int>(std::min(op, DoubleLess)) - static_cast<int>(Less);
  top_->redirections.push_back(tree_, {static_cast<Redirection::Kind>(kind), fd});
  // In "2>&1>file" the 1 is this redirection's word.
  if (is_before(IoNumber)) lexer_.peek().kind = Word;
  return true;
}

void TreeBuilder::set_redirection_target(Word& word) {
  Redirection& redirection = top_->redirections.back();
  redirection.target = redirection.kind == Redirection::Kind::HereDocument
                           ? lexer_.expect_here_document(strips_tabs_)
                           : &(tree_.make<Word>() = finished(word));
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

void TreeBuilder::add_loop_word(Word& word) { top<For>().words->push_back(tree_, finished(word)); }

void TreeBuilder::set_case_subject(Word& word) { top<Case>().subject = finished(word); }

void TreeBuilder::add_case_pattern(Word& word) {
  top<Case>().items.back().patterns.push_back(tree_, make_pattern_word(finished(word), tree_));
}

void TreeBuilder::set_case_body() {
  Command* body = pop();
  top<Case>().items.back().body = body;
}

}  // namespace lb::parser
