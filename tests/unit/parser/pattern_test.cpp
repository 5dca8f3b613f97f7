#include "parser/pattern.hpp"

#include <fnmatch.h>

#include <catch2/catch.hpp>

#include "support.hpp"

namespace lb::parser::test {
namespace {

struct Encoding final : Charset {
  explicit Encoding(bool utf8) : is(utf8) {}
  bool is_utf8() override { return is; }
  bool is;
};

Pattern compiled(std::string_view source) {
  Pattern pattern;
  pattern.compile(source, true);
  return pattern;
}

std::string without_prefix(const Pattern& pattern, const std::string& text, bool longest,
                           Charset& charset) {
  const size_t length = pattern.prefix_length(text, longest, charset);
  return length == std::string::npos ? text : text.substr(length);
}

// What trimming means, by trying every length with the C library's matcher.
std::string trimmed(const std::string& pattern, const std::string& text, bool prefix,
                    bool longest) {
  for (size_t i = 0; i <= text.size(); ++i) {
    const size_t length = longest ? text.size() - i : i;
    const size_t cut = prefix ? length : text.size() - length;
    const std::string head = text.substr(0, cut);
    const std::string tail = text.substr(cut);
    if (::fnmatch(pattern.c_str(), (prefix ? head : tail).c_str(), FNM_EXTMATCH) == 0)
      return prefix ? tail : head;
  }
  return text;
}

}  // namespace

TEST_CASE("matching and trimming agree with fnmatch") {
  Encoding bytes(false);
  Dice dice(1);
  for (int round = 0; round < 30000; ++round) {
    std::string source;
    for (size_t count = dice.below(6); count > 0; --count) {
      source += dice.pick({"a", "b", "ab", "*", "*", "?", "[ab]", "[!a]", "[]-b]", "\\*",
                           "[[:digit:]]", "]", "+(a|ab)b", "@(b|?1)", "b!(a*)"});
    }
    std::string text;
    for (size_t count = dice.below(8); count > 0; --count)
      text += dice.pick({"a", "a", "b", "*", "1", "]"});
    INFO(source << " against " << text);
    const Pattern pattern = compiled(source);
    REQUIRE(pattern.matches(text, bytes) ==
            (::fnmatch(source.c_str(), text.c_str(), FNM_EXTMATCH) == 0));
    for (const bool longest : {false, true}) {
      REQUIRE(without_prefix(pattern, text, longest, bytes) ==
              trimmed(source, text, true, longest));
      REQUIRE(text.substr(0, pattern.suffix_start(text, longest, bytes)) ==
              trimmed(source, text, false, longest));
    }
  }
}

TEST_CASE("an escaped text matches only itself") {
  Encoding bytes(false);
  for (const std::string_view text : {"*", "[a]", "a\\", "?!^-]"}) {
    std::string source;
    append_pattern_literal(source, text);
    CHECK(compiled(source).is_literal());
    CHECK(compiled(source).matches(text, bytes));
  }
}

TEST_CASE("a character is one byte, or in UTF-8 one valid sequence") {
  Encoding bytes(false);
  Encoding utf8(true);
  CHECK(compiled("?").matches("€", utf8));
  CHECK(compiled("???").matches("€", bytes));
  CHECK(compiled("[à-ü]").matches("é", utf8));
  CHECK_FALSE(compiled("[!é]").matches("é", utf8));
  CHECK(compiled("?").suffix_start("a😀", false, utf8) == 1);
  // A cut sequence, an overlong one and a surrogate.
  for (const std::string_view invalid : {"\xe2\x82", "\xc0\x80", "\xed\xa0\x80"}) {
    CHECK(count_characters(invalid, utf8) == invalid.size());
    CHECK(compiled("?").suffix_start(invalid, false, utf8) == invalid.size() - 1);
  }
}

TEST_CASE("groups that are nested deeply, or never closed, take no time") {
  Encoding bytes(false);
  const std::string text(40, 'a');
  std::string repeats = "a";
  std::string negations = "a";
  for (int depth = 0; depth < 30; ++depth) {
    repeats = "*(" + repeats + ')';
    negations = "!(*" + negations + ')';
  }
  CHECK(compiled(repeats).matches(text, bytes));
  CHECK_FALSE(compiled(repeats).matches(text + 'b', bytes));
  CHECK_FALSE(compiled(negations).matches(text, bytes));
  std::string unclosed;
  for (int count = 0; count < 20'000; ++count) unclosed += "[@(";
  CHECK(compiled(unclosed).matches(unclosed, bytes));
}

}  // namespace lb::parser::test
