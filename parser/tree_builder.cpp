#include "parser/tree_builder.hpp"

#include <algorithm>
#include <cstdlib>

#include "parser/characters.hpp"
#include "parser/word_analysis.hpp"

namespace lb::parser {
namespace {

Word finished(Word& word) {
  mark_leading_tilde(word);
  analyse(word);
  return std::move(word);
}

bool is_constant(const Word& word, std::string_view text) {
  return word.shape == Word::Shape::Constant && word.parts[0].text == text;
}

// Whether the last of these words names a declaration utility.
bool ends_in_declaration(const std::vector<Word>& words) {
  const Word& last = words.back();
  if (!is_constant(last, "export") && !is_constant(last, "readonly") &&
      !is_constant(last, "local")) {
    return false;
  }
  return std::all_of(words.begin(), words.end() - 1,
                     [](const Word& word) { return is_constant(word, "command"); });
}

template <typename Node>
void wrap(CommandPtr& command) {
  auto wrapper = std::make_unique<Node>();
  wrapper->line = command->line;
  wrapper->body = std::move(command);
  command = std::move(wrapper);
}

}  // namespace

void TreeBuilder::fail(TokenKind expected) {
  lexer_.fail("'" + std::string(spelling(expected)) + "'");
}

CommandPtr TreeBuilder::pop() {
  CommandPtr popped = std::move(top_);
  if (!below_.empty()) {
    top_ = std::move(below_.back());
    below_.pop_back();
  }
  return popped;
}

// Makes the top command the first member of a Node, unless it is a Node already.
template <typename Node>
Node& TreeBuilder::widen_top(void (*adopt)(Node&, CommandPtr)) {
  if (top_->kind != Node::kKind) {
    CommandPtr first = pop();
    Node& node = push<Node>(first->line);
    adopt(node, std::move(first));
  }
  return top<Node>();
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
  declares_ = false;
  return true;
}

bool TreeBuilder::take_assignment() {
  Token& token = lexer_.peek();
  const size_t length = token.kind == TokenKind::Word ? assigned_name_length(token.word) : 0;
  if (length == 0) return false;
  Word& value = token.word;
  std::string& head = value.parts.front().text;
  NameRef variable(context().names.intern(std::string_view(head).substr(0, length)));
  head.erase(0, length + 1);
  if (head.empty()) value.parts.erase(value.parts.begin());
  mark_assignment_tildes(value, 0);
  analyse(value);
  top<SimpleCommand>().assignments.push_back({std::move(variable), std::move(value)});
  lexer_.consume();
  return true;
}

void TreeBuilder::add_command_word(Word& word) {
  auto& command = top<SimpleCommand>();
  if (const size_t length = declares_ ? assigned_name_length(word) : 0) {
    mark_assignment_tildes(word, length + 1);
    analyse(word);
    if (word.shape == Word::Shape::General) word.shape = Word::Shape::OneField;
    command.words.push_back(std::move(word));
    return;
  }
  if (command.words.empty()) command.words.reserve(4);
  const Word& added = command.words.emplace_back(finished(word));
  if (command.words.size() == 1 && added.shape == Word::Shape::Constant) {
    command.name = NameRef(context().names.intern(added.parts[0].text));
  }
  declares_ = declares_ || ends_in_declaration(command.words);
}

bool TreeBuilder::open_function() {
  const auto& command = top<SimpleCommand>();
  if (!is_before(TokenKind::OpenParen) || !command.assignments.empty() ||
      !command.redirections.empty() || !command.name || !command.words[0].bare_text()) {
    return false;
  }
  lexer_.consume();
  const CommandPtr head = pop();
  push<FunctionDefinition>(head->line).name = NameRef(*head->as<SimpleCommand>().name);
  return true;
}

bool TreeBuilder::take_redirection_operator() {
  using enum TokenKind;
  int fd = -1;
  if (is_before(IoNumber)) {
    fd = std::atoi(lexer_.peek().word.bare_text()->c_str());
    lexer_.consume();
  }
  if (!lexer_.peek().is_redirection()) return false;
  const TokenKind op = lexer_.peek().kind;
  lexer_.consume();
  if (fd < 0) fd = spelling(op).front() == '<' ? 0 : 1;
  strips_tabs_ = op == DoubleLessDash;
  const int kind = static_cast<int>(std::min(op, DoubleLess)) - static_cast<int>(Less);
  top_->redirections.push_back({static_cast<Redirection::Kind>(kind), fd});
  // In "2>&1>file" the 1 is this redirection's word.
  if (is_before(IoNumber)) lexer_.peek().kind = Word;
  return true;
}

void TreeBuilder::set_redirection_target(Word& word) {
  Redirection& redirection = top_->redirections.back();
  redirection.target = redirection.kind == Redirection::Kind::HereDocument
                           ? lexer_.expect_here_document(strips_tabs_)
                           : std::make_shared<Word>(finished(word));
}

void TreeBuilder::join_pipeline() {
  CommandPtr last = pop();
  const auto add = [](Pipeline& node, CommandPtr stage) {
    node.stages.push_back(std::move(stage));
  };
  add(widen_top<Pipeline>(add), std::move(last));
}

void TreeBuilder::negate() { wrap<Negation>(top_); }

void TreeBuilder::join_and_or(bool on_success) {
  CommandPtr last = pop();
  auto& chain =
      widen_top<AndOr>([](AndOr& node, CommandPtr first) { node.first = std::move(first); });
  chain.links.push_back({on_success, std::move(last)});
}

void TreeBuilder::join_list() {
  CommandPtr last = pop();
  const auto add = [](List& node, CommandPtr item) { node.items.push_back(std::move(item)); };
  add(widen_top<List>(add), std::move(last));
}

void TreeBuilder::send_to_background() {
  wrap<Background>(top_->kind == List::kKind ? top<List>().items.back() : top_);
}

void TreeBuilder::add_if_branch() {
  CommandPtr body = pop();
  CommandPtr condition = pop();
  top<If>().branches.push_back({std::move(condition), std::move(body)});
}

void TreeBuilder::set_else_part() {
  CommandPtr body = pop();
  top<If>().otherwise = std::move(body);
}

void TreeBuilder::set_loop_condition(bool until) {
  CommandPtr condition = pop();
  top<Loop>().condition = std::move(condition);
  top<Loop>().until = until;
}

bool TreeBuilder::take_loop_variable() {
  const Token& token = lexer_.peek();
  const std::string* name = token.is_word() ? token.word.bare_text() : nullptr;
  if (!name || !is_name(*name)) return false;
  top<For>().variable = NameRef(context().names.intern(*name));
  lexer_.consume();
  return true;
}

void TreeBuilder::add_loop_word(Word& word) { top<For>().words->push_back(finished(word)); }

void TreeBuilder::set_case_subject(Word& word) { top<Case>().subject = finished(word); }

void TreeBuilder::add_case_pattern(Word& word) {
  top<Case>().items.back().patterns.push_back(make_pattern_word(finished(word)));
}

void TreeBuilder::set_case_body() {
  CommandPtr body = pop();
  top<Case>().items.back().body = std::move(body);
}

}  // namespace lb::parser
