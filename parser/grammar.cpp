// The token grammar, with the names of POSIX 2.10.2.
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
struct for_clause : if_must<opening<T::For, For>, loop_variable,
                            sor<seq<token<T::Semicolon>, linebreak>, seq<linebreak, opt<wordlist>>>,
                            linebreak_before_command, do_group<For>> {};

struct pattern : word<&B::add_case_pattern> {
  static constexpr const char* expected = "a pattern or 'esac'";
};
struct case_terminator
    : sor<seq<sor<token<T::DoubleSemicolon>, seq<token<T::SemicolonAnd>, act<&B::fall_through>>>,
              linebreak>,
          before<T::Esac>> {
  static constexpr const char* expected = "';;' or 'esac'";
};
struct case_item : must<act<&B::add_case_item>, opt<token<T::OpenParen>>, pattern,
                        star_must<token<T::Pipe>, word<&B::add_case_pattern>>, token<T::CloseParen>,
                        opt<compound_list, act<&B::set_case_body>>, case_terminator> {};
struct case_clause : if_must<opening<T::Case, Case>, word<&B::set_case_subject>, linebreak,
                             token<T::In>, linebreak, pegtl::until<token<T::Esac>, case_item>> {};

struct compound_command : seq<act<&B::is_before_compound_command>,
                              nested<sor<if_clause, brace_group, for_clause, case_clause,
                                         loop_clause<T::While>, loop_clause<T::Until>, subshell>>,
                              star<io_redirect>> {};

struct function_body : seq<linebreak_before_command, compound_command> {
  static constexpr const char* expected = "a compound command as the function's body";
};
struct function_definition : if_must<act<&B::open_function>, token<T::CloseParen>, function_body,
                                     act<&B::set_body<FunctionDefinition>>> {};

struct cmd_prefix : star<sor<act<&B::take_assignment>, io_redirect>, aliases> {};
struct cmd_suffix : star<sor<word<&B::add_command_word>, io_redirect>> {};
struct simple_command : seq<act<&B::open_simple_command>, cmd_prefix,
                            opt<word<&B::add_command_word>, sor<function_definition, cmd_suffix>>> {
};

struct command : seq<aliases, sor<simple_command, compound_command>> {
  static constexpr const char* expected = "a command";
};

struct pipe_sequence
    : seq<command,
          star_must<token<T::Pipe>, linebreak_before_command, command, act<&B::join_pipeline>>> {
  static constexpr const char* expected = "a command";
};

struct pipeline;
struct negated_pipeline : nested<pipeline> {
  static constexpr const char* expected = "a command";
};
struct pipeline
    : seq<aliases, sor<if_must<token<T::Bang>, negated_pipeline, act<&B::negate>>, pipe_sequence>> {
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
