#pragma once

#include "parser/command.hpp"
#include "parser/lexer.hpp"

namespace lb::parser {

// The actions of the token grammar. They keep the commands that are not yet part of another on a
// stack. Those that return bool consume nothing when they fail.
class TreeBuilder {
 public:
  explicit TreeBuilder(Lexer& lexer) : lexer_(lexer), tree_(lexer.tree()) {}

  Cursor& cursor() { return lexer_.cursor(); }
  Context& context() { return lexer_.context(); }
  Command* take_result() { return top_; }

  [[noreturn]] void fail(const char* expected) { lexer_.fail(expected); }
  [[noreturn]] void fail(TokenKind expected);

  bool is_before(TokenKind kind) { return lexer_.peek().kind == kind; }
  bool is_before_compound_command();
  bool take(TokenKind kind) {
    if (!is_before(kind)) return false;
    lexer_.consume();
    return true;
  }
  template <auto Member>
  bool take_word() {
    if (!lexer_.peek().is_word()) return false;
    (this->*Member)(lexer_.peek().word);
    lexer_.consume();
    return true;
  }
  void substitute_aliases() { lexer_.substitute_aliases(); }

  bool open_simple_command();
  bool take_assignment();
  void add_command_word(Word& word);
  bool open_function();
  bool take_redirection_operator();
  void set_redirection_target(Word& word);

  void join_pipeline();
  void negate();
  void join_and_or(bool on_success);
  void join_list();
  void send_to_background();

  template <typename Node>
  bool open(TokenKind keyword) {
    if (!is_before(keyword)) return false;
    push<Node>(lexer_.peek().line);
    lexer_.consume();
    return true;
  }
  template <typename Node>
  void set_body() {
    Command* body = pop();
    top<Node>().body = body;
  }
  void add_if_branch();
  void set_else_part();
  void set_loop_condition(bool until);
  bool take_loop_variable();
  void start_wordlist() { top<For>().words.emplace(); }
  void add_loop_word(Word& word);
  void set_case_subject(Word& word);
  void add_case_item() { top<Case>().items.push_back(tree_, {}); }
  void add_case_pattern(Word& word);
  void set_case_body();
  void end_case_item(Case::Item::Ending ending) { top<Case>().items.back().ending = ending; }

  void pipe_errors_too();
  void make_select() { top<For>().selects = true; }
  bool take_arithmetic_command();
  bool take_loop_expressions();
  bool take_function_name();
  void skip_empty_parentheses();
  bool take_text(std::string_view text);
  void take_time_options();
  void take_test();
  [[noreturn]] void refuse_coprocess();

 private:
  template <typename Node>
  Node& top() {
    return static_cast<Node&>(*top_);
  }
  template <typename Node>
  Node& push(int line) {
    if (top_) below_.push_back(tree_, top_);
    top_ = &tree_.make<Node>();
    top_->line = line;
    return top<Node>();
  }
  Command* pop();
  template <typename Node>
  void join(Sequence<Command*, 2> Node::*members);
  template <typename Node>
  void wrap(Command*& command);
  const Word& finished(Word& word);
  const Word& finished_argument(Word& word);
  void copy_output_to_errors(Command& command);
  const Arithmetic* take_double_parentheses();
  Word take_test_operand(Lexer::Mode mode);

  Lexer& lexer_;
  Tree& tree_;
  Command* top_ = nullptr;  // kept apart, so that a lone command needs no stack
  Sequence<Command*, 8> below_;
  TokenKind redirection_operator_ = TokenKind::End;
  bool expects_name_ = false;  // the next word names the utility
  bool declares_ = false;      // the command's arguments may be assignments
};

}  // namespace lb::parser
