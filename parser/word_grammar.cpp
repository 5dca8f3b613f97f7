// The character grammar: operators and words (POSIX 2.2, 2.3 and 2.6), with bash's additions.
#include "parser/word_grammar.hpp"

#include "parser/rules.hpp"

namespace lb::parser {
namespace rules {
namespace {

using pegtl::if_must;
using pegtl::if_then_else;
using pegtl::must;
using pegtl::opt;
using pegtl::seq;
using pegtl::sor;
using pegtl::star;
using B = WordBuilder;
using Operator = Parameter::Operator;

constexpr bool kQuoted = true;
constexpr bool kUnquoted = false;

constexpr size_t byte(char c) { return static_cast<unsigned char>(c); }

template <char... Members>
constexpr auto kCharacterSet = character_table([](char c) { return ((c == Members) || ...); });

template <char C>
struct one {
  [[gnu::always_inline]] static bool matches(B& builder) {
    Cursor& cursor = builder.cursor();
    return !cursor.empty() && cursor.peek_char() == C && (cursor.bump(), true);
  }
};

// Ordinary text, up to one of the given characters or one that may start an expansion.
template <bool Quoted, char... Stops>
struct text_until {
  static constexpr auto& kStops = kCharacterSet<'\\', '$', '`', Stops...>;

  static bool matches(B& builder) {
    const std::string_view rest = builder.cursor().empty() ? "" : builder.cursor().verbatim();
    size_t length = 0;
    while (length < rest.size() && !kStops[byte(rest[length])]) ++length;
    if (length == 0) return false;
    builder.add_text(rest.substr(0, length), Quoted);
    builder.cursor().bump(length);
    return true;
  }
};

// Reads a word within the word, and hands it to a member of the outer builder.
template <typename Rule, auto Member, auto... Arguments>
struct inner_word {
  static bool matches(B& outer) {
    const NestingLevel level(outer.context(), outer.cursor().line());
    Word word;
    B inner(outer.lexer(), word);
    return run<Rule>(inner) && ((outer.*Member)(word, Arguments...), true);
  }
};

template <char C>
struct closing : one<C> {
  static constexpr char expected[] = {C, '\0'};
};

// Quoting.

struct escaped : seq<one<'\\'>, act<&B::add_escaped>> {};

template <char... Escapable>
struct escaped_in_quotes : seq<one<'\\'>, sor<act<&B::add_escaped_if<'$', '`', '\\', Escapable...>>,
                                              act<&B::add_char, '\\', kQuoted>>> {};

struct single_quoted : if_must<one<'\''>, act<&B::add_single_quoted>, closing<'\''>> {};
struct dollar_single_quoted : if_must<one<'\''>, act<&B::add_dollar_quoted>, closing<'\''>> {};

template <bool Quoted>
struct expansion;

template <char... Escapable>
struct double_quoted
    : if_must<one<'"'>,
              if_then_else<one<'"'>, act<&B::add_empty_quotes>,
                           seq<star<sor<text_until<kQuoted, '"'>,
                                        escaped_in_quotes<'"', Escapable...>, expansion<kQuoted>>>,
                               must<closing<'"'>>>>> {};

template <char... Stops>
using unquoted_parts = sor<text_until<kUnquoted, '\'', '"', Stops...>, expansion<kUnquoted>,
                           double_quoted<>, single_quoted, escaped>;

// Text up to a closing bracket that has no partner in it.
template <char Opening, char Closing>
struct balanced_text : star<sor<unquoted_parts<Opening, Closing>,
                                act<&B::take_bracket, Opening, Closing, kUnquoted>>> {};

template <char Opening, char Closing>
struct enclosed
    : seq<one<Opening>, act<&B::add_char, Opening, kUnquoted>, balanced_text<Opening, Closing>,
          must<closing<Closing>>, act<&B::add_char, Closing, kUnquoted>> {};

struct unless_posix {
  static bool matches(B& builder) { return !builder.is_posix(); }
};

// Parameter expansion.

struct unquoted_operand : seq<star<unquoted_parts<'}'>>, must<closing<'}'>>> {};
struct quoted_operand : seq<star<sor<seq<act<&B::take_dollar_before_quote>, dollar_single_quoted>,
                                     text_until<kQuoted, '"', '}'>, escaped_in_quotes<'"', '}'>,
                                     double_quoted<'}'>, expansion<kQuoted>>>,
                            must<closing<'}'>>> {};

template <bool Quoted, Operator Op>
using operand =
    inner_word<std::conditional_t<Quoted, quoted_operand, unquoted_operand>, &B::set_operand, Op>;

template <bool Quoted>
using test_operator = sor<seq<one<'-'>, operand<Quoted, Operator::Default>>,
                          seq<one<'='>, operand<Quoted, Operator::Assign>>,
                          seq<one<'?'>, operand<Quoted, Operator::Error>>,
                          seq<one<'+'>, operand<Quoted, Operator::Alternative>>>;

// Double quotes around the whole expansion do not quote its pattern.
template <char C, Operator Single, Operator Doubled>
using pattern_operator =
    seq<one<C>, if_then_else<one<C>, operand<kUnquoted, Doubled>, operand<kUnquoted, Single>>>;

struct slice_text : star<sor<unquoted_parts<':', '}', '('>, enclosed<'(', ')'>>> {};
struct slice : seq<inner_word<slice_text, &B::set_offset>,
                   if_then_else<one<':'>, inner_word<unquoted_operand, &B::set_slice_length>,
                                must<closing<'}'>>>> {};

struct search_text : star<unquoted_parts<'/', '}'>> {};
struct search_text_or_slash : seq<opt<one<'/'>, act<&B::add_char, '/', kUnquoted>>, search_text> {};
struct replacement_text : seq<opt<one<'/'>>, unquoted_operand> {};
template <Operator Op, typename Text = search_text>
using search = inner_word<Text, &B::set_operand, Op>;
struct replace_operator
    : seq<one<'/'>,
          sor<seq<one<'/'>, search<Operator::ReplaceAll, search_text_or_slash>>,
              seq<one<'#'>, search<Operator::ReplacePrefix>>,
              seq<one<'%'>, search<Operator::ReplaceSuffix>>, search<Operator::ReplaceFirst>>,
          inner_word<replacement_text, &B::set_replacement>> {};

template <bool Quoted>
struct modifier
    : sor<one<'}'>, seq<one<':'>, act<&B::set_colon>, sor<test_operator<Quoted>, slice>>,
          test_operator<Quoted>,
          pattern_operator<'#', Operator::ShortestPrefix, Operator::LongestPrefix>,
          pattern_operator<'%', Operator::ShortestSuffix, Operator::LongestSuffix>,
          pattern_operator<'^', Operator::UpperFirst, Operator::UpperAll>,
          pattern_operator<',', Operator::LowerFirst, Operator::LowerAll>, replace_operator,
          seq<one<'@'>, operand<kUnquoted, Operator::Transform>>> {};

struct subscript_text : seq<balanced_text<'[', ']'>, must<closing<']'>>> {};

template <bool Quoted>
using parameter_in_braces = sor<seq<act<&B::add_variable, Quoted>,
                                    opt<one<'['>, inner_word<subscript_text, &B::set_subscript>>>,
                                act<&B::add_position, Quoted, true>, act<&B::add_special, Quoted>>;

template <bool Quoted>
using modified_parameter =
    if_then_else<act<&B::take_bang>,
                 seq<parameter_in_braces<Quoted>,
                     sor<act<&B::take_names_sign>, act<&B::make_indirect>>, modifier<Quoted>>,
                 if_then_else<parameter_in_braces<Quoted>, modifier<Quoted>,
                              seq<act<&B::add_nameless, Quoted>, pegtl::failure>>>;

template <bool Quoted>
struct braced_parameter
    : seq<one<'{'>,
          sor<if_then_else<act<&B::take_length_sign>,
                           seq<parameter_in_braces<Quoted>, act<&B::set_length>, one<'}'>>,
                           modified_parameter<Quoted>>,
              operand<Quoted, Operator::Invalid>>> {};

// Arithmetic expansion.

struct arithmetic_text
    : star<sor<text_until<kQuoted, '(', ')', '"'>, expansion<kQuoted>, escaped_in_quotes<>,
               double_quoted<>, act<&B::take_bracket, '(', ')', kQuoted>>> {};

struct arithmetic_body : seq<arithmetic_text, must<closing<')'>>, one<')'>> {};

// In bash's $[…].
struct old_arithmetic_body
    : seq<star<sor<text_until<kQuoted, '[', ']'>, expansion<kQuoted>, escaped_in_quotes<>,
                   act<&B::take_bracket, '[', ']', kQuoted>>>,
          must<closing<']'>>> {};

// The one rule that goes back: in "$((a); b)" the parentheses turn out to be a subshell's.
template <bool Quoted>
struct arithmetic {
  static bool matches(B& builder) {
    Cursor& cursor = builder.cursor();
    if (cursor.empty() || cursor.peek_char() != '(' || !cursor.may_start_arithmetic()) return false;
    const size_t start = cursor.position();
    cursor.bump();
    if (inner_word<arithmetic_body, &B::add_arithmetic, Quoted>::matches(builder)) return true;
    cursor.retry_as_substitution(start);
    return false;
  }
};

template <bool Quoted>
struct after_dollar
    : sor<act<&B::add_variable, Quoted>, braced_parameter<Quoted>,
          seq<one<'('>, sor<arithmetic<Quoted>, act<&B::add_substitution, Quoted>>>,
          act<&B::add_position, Quoted, false>, act<&B::add_special, Quoted>,
          std::conditional_t<Quoted, pegtl::failure,
                             sor<dollar_single_quoted, seq<unless_posix, double_quoted<>>>>,
          seq<unless_posix, one<'['>,
              inner_word<old_arithmetic_body, &B::add_old_arithmetic, Quoted>>,
          act<&B::add_char, '$', Quoted>> {};

template <bool Quoted>
struct expansion
    : sor<seq<one<'$'>, after_dollar<Quoted>>, seq<one<'`'>, act<&B::add_backquoted, Quoted>>> {};

// Looking first spares every alternative a try at the character that ends the word.
template <char... Ends>
struct before_none_of {
  static bool matches(B& builder) {
    return !builder.cursor().empty() && !kCharacterSet<Ends...>[byte(builder.cursor().peek_char())];
  }
};

template <char... Ends>
using part_until = seq<before_none_of<Ends...>, unquoted_parts<Ends...>>;

// What would end a word in POSIX, where it could only be a syntax error.
struct extension
    : seq<before_none_of<' ', '\t', '\n', ';', '&', '|', ')'>,
          sor<act<&B::add_process_substitution>,
              seq<act<&B::is_before_pattern_group>, enclosed<'(', ')'>>, act<&B::add_array>>> {};

struct ordinary_word
    : seq<opt<act<&B::take_subscripted_name>, enclosed<'[', ']'>>,
          star<sor<part_until<' ', '\t', '\n', ';', '&', '|', '<', '>', '(', ')'>, extension>>> {};
struct regex_word
    : star<sor<part_until<' ', '\t', '\n', ';', '&', '<', '>', '(', ')'>, enclosed<'(', ')'>>> {};
struct word : seq<if_then_else<act<&B::is_in, Lexer::Mode::Regex>, regex_word, ordinary_word>,
                  act<&B::is_started>> {};

struct here_document_text
    : star<sor<text_until<kQuoted>, escaped_in_quotes<>, expansion<kQuoted>>> {};

// Operators: the longest that the characters spell.

template <char C, TokenKind Kind, typename... Longer>
using op = seq<one<C>, act<&B::set_token_kind, Kind>, opt<sor<Longer...>>>;

using T = TokenKind;
struct any_operator
    : sor<op<'\n', T::Newline>,
          op<';', T::Semicolon, op<';', T::DoubleSemicolon, op<'&', T::DoubleSemicolonAnd>>,
             op<'&', T::SemicolonAnd>>,
          op<'&', T::Ampersand, op<'&', T::AndIf>,
             seq<unless_posix, op<'>', T::AndGreat, op<'>', T::AndDoubleGreat>>>>,
          op<'|', T::Pipe, op<'|', T::OrIf>, op<'&', T::PipeAnd>>, op<'(', T::OpenParen>,
          op<')', T::CloseParen>,
          op<'<', T::Less,
             op<'<', T::DoubleLess, op<'-', T::DoubleLessDash>, op<'<', T::TripleLess>>,
             op<'&', T::LessAnd>, op<'>', T::LessGreat>>,
          op<'>', T::Great, op<'>', T::DoubleGreat>, op<'&', T::GreatAnd>, op<'|', T::Clobber>>> {};

struct token : sor<seq<before_none_of<'\n', ';', '&', ')'>, word>, any_operator> {};

}  // namespace
}  // namespace rules

TokenKind parse_token(WordBuilder& builder) {
  rules::run<rules::token>(builder);
  return builder.token_kind();
}

bool parse_arithmetic_after_parenthesis(WordBuilder& builder) {
  return rules::arithmetic<rules::kQuoted>::matches(builder);
}

void parse_here_document_text(WordBuilder& builder) {
  rules::run<rules::here_document_text>(builder);
}

}  // namespace lb::parser
