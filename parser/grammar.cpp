// The token grammar, with the names of POSIX 2.10.2, and bash's additions.
#include "parser/grammar.hpp"

#include "parser/rules.hpp"
#include "parser/tree_builder.hpp"

namespace lb::parser {
namespace rules {
namespace {

using pegtl::if_must;
using pegtl::if_must_else;
using pegtl::must;
using pegtl::opt;
using pegtl::opt_must;
using pegtl::seq;
using pegtl::sor;
using pegtl::star;
using pegtl::star_must;
using B = TreeBuilder;
using T = TokenKind;

template <T Kind>
struct token : act<&B::take, Kind> {
  static constexpr T expected = Kind;
};

template <T Kind>
using before = act<&B::is_before, Kind>;

// A word, which goes to a member of the builder.
template <auto Member>
struct word : act<&B::take_word<Member>> {
  static constexpr const char* expected = "a word";
};

template <typename Rule>
struct nested {
  static bool matches(B& builder) {
    const NestingLevel level(builder.context(), builder.cursor().line());
    return run<Rule>(builder);
  }
};

struct linebreak : star<token<T::Newline>> {};
struct aliases : act<&B::substitute_aliases> {};
struct linebreak_before_command : seq<aliases, star<token<T::Newline>, aliases>> {};

struct and_or;
struct separator_op
    : sor<token<T::Semicolon>, seq<token<T::Ampersand>, act<&B::send_to_background>>> {};

// Nothing rewinds, so a separator that no command follows is consumed all the same.
struct compound_list : seq<linebreak_before_command, and_or,
                           star<sor<separator_op, token<T::Newline>>, linebreak_before_command,
                                and_or, act<&B::join_list>>> {
  static constexpr const char* expected = "a command";
};

struct io_redirect : if_must<act<&B::take_redirection_operator>, word<&B::set_redirection_target>> {
};

template <T Keyword, typename Node>
struct opening {
  static bool matches(B& builder) { return builder.open<Node>(Keyword); }
};

struct brace_group : if_must<opening<T::OpenBrace, Group>, compound_list, token<T::CloseBrace>,
                             act<&B::set_body<Group>>> {};
struct subshell : if_must<opening<T::OpenParen, Subshell>, compound_list, token<T::CloseParen>,
                          act<&B::set_body<Subshell>>> {};

struct if_branch : must<compound_list, token<T::Then>, compound_list, act<&B::add_if_branch>> {};
struct if_clause
    : if_must<opening<T::If, If>, if_branch, star<token<T::Elif>, if_branch>,
              opt_must<token<T::Else>, compound_list, act<&B::set_else_part>>, token<T::Fi>> {};

template <typename Node>
struct do_group : must<token<T::Do>, compound_list, token<T::Done>, act<&B::set_body<Node>>> {};

template <T Keyword>
struct loop_clause : if_must<opening<Keyword, Loop>, compound_list,
                             act<&B::set_loop_condition, Keyword == T::Until>, do_group<Loop>> {};

struct loop_variable : act<&B::take_loop_variable> {
  static constexpr const char* expected = "a variable name";
};
struct sequential_sep : seq<sor<token<T::Semicolon>, token<T::Newline>>, linebreak> {
  static constexpr const char* expected = "';' or a new line";
};
struct wordlist : if_must<token<T::In>, act<&B::start_wordlist>, star<word<&B::add_loop_word>>,
                          sequential_sep> {};
template <typename Node>
struct loop_body : seq<linebreak_before_command,
                       pegtl::if_then_else<brace_group, act<&B::set_body<Node>>, do_group<Node>>> {
};
struct word_loop
    : must<loop_variable, sor<token<T::Semicolon>, seq<linebreak, opt<wordlist>>>, loop_body<For>> {
};
struct arithmetic_loop
    : seq<act<&B::take_loop_expressions>, opt<token<T::Semicolon>>, loop_body<ArithmeticFor>> {};
struct for_clause : seq<opening<T::For, For>, sor<arithmetic_loop, word_loop>> {};
struct select_clause : seq<opening<T::Select, For>, act<&B::make_select>, word_loop> {};

struct condition;
struct test : sor<seq<token<T::Bang>, nested<test>, act<&B::negate>>,
                  if_must<opening<T::OpenParen, Group>, nested<condition>, token<T::CloseParen>,
                          act<&B::set_body<Group>>>,
                  seq<token<T::Newline>, linebreak, test>, act<&B::take_test>> {};
struct conjunction
    : seq<test, linebreak, star<token<T::AndIf>, test, linebreak, act<&B::join_and_or, true>>> {};
struct condition
    : seq<conjunction, star<token<T::OrIf>, conjunction, act<&B::join_and_or, false>>> {};
struct end_of_conditional {
  static constexpr const char* expected = "an operator or ']]'";
  static bool matches(B& builder) { return builder.take_text("]]"); }
};
struct conditional : if_must<opening<T::DoubleBracket, Conditional>, condition, end_of_conditional,
                             act<&B::set_body<Conditional>>> {};

struct pattern : word<&B::add_case_pattern> {
  static constexpr const char* expected = "a pattern or 'esac'";
};
struct case_terminator : sor<seq<sor<token<T::DoubleSemicolon>,
                                     seq<token<T::SemicolonAnd>,
                                         act<&B::end_case_item, Case::Item::Ending::FallThrough>>,
                                     seq<token<T::DoubleSemicolonAnd>,
                                         act<&B::end_case_item, Case::Item::Ending::TestNext>>>,
                                 linebreak>,
                             before<T::Esac>> {
  static constexpr const char* expected = "';;' or 'esac'";
};
struct case_item : must<act<&B::add_case_item>, opt<token<T::OpenParen>>, pattern,
                        star_must<token<T::Pipe>, word<&B::add_case_pattern>>, token<T::CloseParen>,
                        opt<compound_list, act<&B::set_case_body>>, case_terminator> {};
struct case_clause : if_must<opening<T::Case, Case>, word<&B::set_case_subject>, linebreak,
                             token<T::In>, linebreak, pegtl::until<token<T::Esac>, case_item>> {};

struct compound_command
    : seq<act<&B::is_before_compound_command>,
          nested<sor<if_clause, brace_group, for_clause, case_clause, loop_clause<T::While>,
                     loop_clause<T::Until>, conditional, act<&B::take_arithmetic_command>, subshell,
                     select_clause>>,
          star<io_redirect>> {};

struct function_body : seq<linebreak_before_command, compound_command> {
  static constexpr const char* expected = "a compound command as the function's body";
};
struct function_definition : if_must<act<&B::open_function>, token<T::CloseParen>, function_body,
                                     act<&B::set_body<FunctionDefinition>>> {};

struct function_name : act<&B::take_function_name> {
  static constexpr const char* expected = "the function's name";
};
struct function_clause : if_must<opening<T::Function, FunctionDefinition>, function_name,
                                 act<&B::skip_empty_parentheses>, function_body,
                                 act<&B::set_body<FunctionDefinition>>> {};

struct cmd_prefix : star<sor<act<&B::take_assignment>, io_redirect>, aliases> {};
struct cmd_suffix : star<sor<word<&B::add_command_word>, io_redirect>> {};
struct simple_command : seq<act<&B::open_simple_command>, cmd_prefix,
                            opt<word<&B::add_command_word>, sor<function_definition, cmd_suffix>>> {
};

struct command : seq<aliases, sor<simple_command, compound_command, function_clause,
                                  seq<before<T::Coproc>, act<&B::refuse_coprocess>>>> {
  static constexpr const char* expected = "a command";
};

struct pipe_sequence
    : seq<command, star_must<sor<token<T::Pipe>, seq<token<T::PipeAnd>, act<&B::pipe_errors_too>>>,
                             linebreak_before_command, command, act<&B::join_pipeline>>> {};

struct pipeline;
struct negated_pipeline : nested<pipeline> {
  static constexpr const char* expected = "a command";
};
struct timed_pipeline : seq<opening<T::Time, Timed>, act<&B::take_time_options>,
                            opt<nested<pipeline>, act<&B::set_body<Timed>>>> {};
struct pipeline
    : seq<aliases, sor<timed_pipeline, if_must<token<T::Bang>, negated_pipeline, act<&B::negate>>,
                       pipe_sequence>> {
  static constexpr const char* expected = "a command";
};

template <T Operator>
using and_or_link = if_must<token<Operator>, linebreak_before_command, pipeline,
                            act<&B::join_and_or, Operator == T::AndIf>>;
struct and_or : seq<pipeline, star<sor<and_or_link<T::AndIf>, and_or_link<T::OrIf>>>> {};

struct list : seq<and_or, star<separator_op, and_or, act<&B::join_list>>> {};

struct end_of_line : sor<token<T::Newline>, before<T::End>> {};
struct end_of_command : end_of_line {
  static constexpr const char* expected = "the end of the command";
};
struct blank_line : end_of_line {
  static constexpr const char* expected = "a command";
};
struct end_of_input : before<T::End> {
  static constexpr const char* expected = "the end of the command";
};

struct complete_command : if_must_else<list, end_of_command, blank_line> {};
struct substitution : seq<opt<compound_list>, must<token<T::CloseParen>>> {};
struct program : seq<opt<compound_list>, must<end_of_input>> {};

template <typename Rule>
Command* build(Lexer& lexer) {
  TreeBuilder builder(lexer);
  run<Rule>(builder);
  return builder.take_result();
}

}  // namespace
}  // namespace rules

Command* parse_complete_command(Lexer& lexer) {
  return rules::build<rules::complete_command>(lexer);
}
Command* parse_substitution(Lexer& lexer) { return rules::build<rules::substitution>(lexer); }
Command* parse_program(Lexer& lexer) { return rules::build<rules::program>(lexer); }

}  // namespace lb::parser
