#pragma once

#include <cstdint>
#include <string_view>

#include "parser/word.hpp"

namespace lb::parser {

enum class TokenKind : uint8_t {
  End,
  Newline,
  IoNumber,
  IoVariable,
  // Operators.
  AndIf,
  OrIf,
  Ampersand,
  Pipe,
  Semicolon,
  DoubleSemicolon,
  SemicolonAnd,
  DoubleSemicolonAnd,
  PipeAnd,
  OpenParen,
  CloseParen,
  // Redirection operators, in the order of Redirection::Kind.
  Less,
  Great,
  Clobber,
  DoubleGreat,
  LessGreat,
  LessAnd,
  GreatAnd,
  TripleLess,
  DoubleLess,
  // And those that are none of its own.
  DoubleLessDash,
  AndGreat,
  AndDoubleGreat,
  // Words. The grammar decides whether one that is spelled like a reserved word is one.
  Word,
  If,
  Then,
  Else,
  Elif,
  Fi,
  Do,
  Done,
  Case,
  Esac,
  While,
  Until,
  For,
  In,
  OpenBrace,
  CloseBrace,
  Bang,
  DoubleBracket,
  Function,
  // Not in POSIX mode.
  Select,
  Time,
  Coproc,
};

constexpr std::string_view kTokenSpellings[] = {
    "",     "\n",   "",    "",   "&&",   "||",       "&",      "|",     ";",     ";;",
    ";&",   ";;&",  "|&",  "(",  ")",    "<",        ">",      ">|",    ">>",    "<>",
    "<&",   ">&",   "<<<", "<<", "<<-",  "&>",       "&>>",    "",      "if",    "then",
    "else", "elif", "fi",  "do", "done", "case",     "esac",   "while", "until", "for",
    "in",   "{",    "}",   "!",  "[[",   "function", "select", "time",  "coproc"};

constexpr std::string_view spelling(TokenKind kind) {
  return kTokenSpellings[static_cast<size_t>(kind)];
}
static_assert(spelling(TokenKind::Coproc) == "coproc");

// As a number, a short word is compared in one step.
constexpr uint64_t packed(std::string_view word) {
  uint64_t number = 0;
  for (const char c : word) number = number << 8 | static_cast<unsigned char>(c);
  return number;
}

// The reserved word of that spelling, or TokenKind::Word.
[[gnu::always_inline]] constexpr TokenKind classify_word(std::string_view text, bool posix) {
  switch (text.size() <= sizeof(uint64_t) ? packed(text) : 0) {
    case packed("if"): return TokenKind::If;
    case packed("then"): return TokenKind::Then;
    case packed("else"): return TokenKind::Else;
    case packed("elif"): return TokenKind::Elif;
    case packed("fi"): return TokenKind::Fi;
    case packed("do"): return TokenKind::Do;
    case packed("done"): return TokenKind::Done;
    case packed("case"): return TokenKind::Case;
    case packed("esac"): return TokenKind::Esac;
    case packed("while"): return TokenKind::While;
    case packed("until"): return TokenKind::Until;
    case packed("for"): return TokenKind::For;
    case packed("in"): return TokenKind::In;
    case packed("{"): return TokenKind::OpenBrace;
    case packed("}"): return TokenKind::CloseBrace;
    case packed("!"): return TokenKind::Bang;
    case packed("[["): return TokenKind::DoubleBracket;
    case packed("function"): return TokenKind::Function;
    case packed("select"): return posix ? TokenKind::Word : TokenKind::Select;
    case packed("time"): return posix ? TokenKind::Word : TokenKind::Time;
    case packed("coproc"): return posix ? TokenKind::Word : TokenKind::Coproc;
    default: return TokenKind::Word;
  }
}

struct Token {
  TokenKind kind = TokenKind::End;
  int line = 0;
  size_t position = 0;
  Word word;

  bool is_word() const { return kind >= TokenKind::Word; }
  bool is_redirection() const { return kind >= TokenKind::Less && kind < TokenKind::Word; }
};

}  // namespace lb::parser
