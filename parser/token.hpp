#pragma once

#include <cstdint>
#include <string_view>

#include "parser/word.hpp"

namespace lb::parser {

enum class TokenKind : uint8_t {
  End,
  Newline,
  IoNumber,
  // Operators.
  AndIf,
  OrIf,
  Ampersand,
  Pipe,
  Semicolon,
  DoubleSemicolon,
  SemicolonAnd,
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
  DoubleLess,
  DoubleLessDash,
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
};

constexpr std::string_view kTokenSpellings[] = {
    "",   "\n", "",     "&&",   "||",   "&",     "|",     ";",   ";;", ";&", "(",    ")",    "<",
    ">",  ">|", ">>",   "<>",   "<&",   ">&",    "<<",    "<<-", "",   "if", "then", "else", "elif",
    "fi", "do", "done", "case", "esac", "while", "until", "for", "in", "{",  "}",    "!"};

constexpr std::string_view spelling(TokenKind kind) {
  return kTokenSpellings[static_cast<size_t>(kind)];
}
static_assert(spelling(TokenKind::Bang) == "!");

// The reserved word of that spelling, or TokenKind::Word.
constexpr TokenKind classify_word(std::string_view text) {
  if (text.empty() || text.size() > 5) return TokenKind::Word;
  for (auto i = static_cast<size_t>(TokenKind::If); i < std::size(kTokenSpellings); ++i) {
    const std::string_view reserved = kTokenSpellings[i];
    if (reserved[0] == text[0] && reserved == text) return static_cast<TokenKind>(i);
  }
  return TokenKind::Word;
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
