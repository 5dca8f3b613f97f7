#include <catch2/catch.hpp>

#include "parser/printer.hpp"
#include "parser/quote.hpp"
#include "support.hpp"

namespace lb::parser::test {
namespace {

class CountingSource final : public Source {
 public:
  explicit CountingSource(std::string_view text) : source_(text) {}
  bool read_line(std::string& text, bool continues_command) override {
    calls += continues_command ? '+' : '$';
    return source_.read_line(text, continues_command);
  }

  std::string calls;

 private:
  StringSource source_;
};

std::string error_in(std::string_view text) {
  try {
    Fixture().parse(text);
  } catch (const SyntaxError& error) {
    return std::to_string(error.line) + ": " + error.message;
  }
  return "none";
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "printing a script and parsing it again gives the same tree") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const std::string script = random_script(dice);
    INFO("seed " << seed << ":\n" << script);
    REQUIRE(error_in(script) == "none");
    const auto first = parse(script);
    REQUIRE(first.size() == 1);
    const std::string printed = print(*first[0]);
    INFO("printed:\n" << printed);
    REQUIRE(error_in(printed) == "none");
    const auto second = parse(printed);
    REQUIRE(second.size() == 1);
    REQUIRE(dump(*first[0]) == dump(*second[0]));
  }
}

TEST_CASE_METHOD(Fixture, "a printed word gains no meaning") {
  dialect.posix = true;
  CHECK(print(*parse(": $`a` $\"\" \"${a b}\"")[0]) == ": \\$$(a) \\$'' \"${a b}\"");
  CHECK(print(*parse(": $\"\n\" \"${a\"b\"}\"")[0]) == ": \\$\"\n\" \"${a\"\"b}\"");
}

TEST_CASE_METHOD(Fixture, "a damaged script parses or is refused, and leaves nothing behind") {
  aliases = {{"cmd", "a "}, {"a", "cmd { "}, {"b", "\n"}};
  int refused = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    std::string script = random_script(dice);
    const size_t place = dice.below(script.size());
    const size_t length = dice.below(4);
    script.replace(
        place, length,
        dice.pick({"", "'", "\"", "`", "$(", "$((", "${", ")", "}", "\\", "\n", "<<", ";;"}));
    try {
      parse(script);
    } catch (const SyntaxError& error) {
      ++refused;
      REQUIRE(error.line >= 1);
    }
    REQUIRE(context.nesting == 0);
    REQUIRE(names.references() == 0);
  }
  CHECK(refused > 200);
  CHECK(refused < 1000);
}

TEST_CASE_METHOD(Fixture, "quoting round-trips any bytes") {
  Dice dice(1);
  for (int round = 0; round < 5000; ++round) {
    std::string bytes;
    for (size_t count = dice.below(8); count > 0; --count) {
      bytes += dice.below(2) ? dice.pick({"'", "\\", "\n", "a", "~", "="})
                             : std::string(1, static_cast<char>(1 + dice.below(255)));
    }
    for (const auto quote : {single_quoted, quoted_if_needed, quoted_on_one_line}) {
      const auto commands = parse(": " + quote(bytes));
      const auto& words = commands.at(0)->as<SimpleCommand>().words;
      REQUIRE(words.size() == 2);
      REQUIRE(words[1].shape == Word::Shape::Constant);
      REQUIRE(words[1].parts[0].text() == bytes);
    }
    REQUIRE(quoted_on_one_line(bytes).find('\n') == std::string::npos);
  }
}

TEST_CASE_METHOD(Fixture, "no line is read before it is needed") {
  CountingSource source("a; b\n\nif c\nthen d <<E; fi\ntext\nE\ne \\\nf\nnever");
  Parser parser(context, source);
  CHECK(print(*parser.next_command()) == "a; b");
  CHECK(source.calls == "$");
  CHECK(print(*parser.next_command()) == "if c; then d <<EOF; fi\ntext\nEOF\n");
  CHECK(source.calls == "$$$+++");
  CHECK(print(*parser.next_command()) == "e f");
  CHECK(source.calls == "$$$+++$+");
}

TEST_CASE("a syntax error names the line and what was expected") {
  CHECK(error_in("a\nif b\nthen c\n") == "3: expected 'fi', but found the end of the input");
  CHECK(error_in("a |\n\n;") == "3: expected a command, but found ';'");
  CHECK(error_in("a >\nb") == "1: expected a word, but found the end of the line");
  CHECK(error_in("case a in b) c; d) ;; esac") == "1: expected ';;' or 'esac', but found ')'");
  CHECK(error_in("for 1 in a") == "1: expected a variable name, but found '1'");
  CHECK(error_in("\na 'b\nc\n") == "2: expected a closing \"'\", but found the end of the input");
  CHECK(error_in("a <<E\n\n$(b;;)\nE") == "3: expected ')', but found ';;'");
  CHECK(error_in("if a; then b; fi\r\n") ==
        "1: expected 'fi', but found the end of the input (lines end in CR LF, and the shell "
        "takes the CR for text)");
}

TEST_CASE("nesting is limited to what is stated") {
  const auto nested = [](int levels) {
    return repeated("( ", levels) + "a" + repeated(" )", levels);
  };
  CHECK(error_in(nested(kMaxNesting)) == "none");
  CHECK(error_in(nested(kMaxNesting + 1)) == "1: nested more than 1000 levels deep");
}

TEST_CASE_METHOD(Fixture, "words know their side effects") {
  const auto has_side_effects = [&](const std::string& word) {
    return parse(": " + word)[0]->as<SimpleCommand>().words[1].has_side_effects();
  };
  for (const char* word : {"a*", "~/$v", "${v:-w}", "${#v}", "$((v + 1))", "\"${v%.*}\""}) {
    CHECK_FALSE(has_side_effects(word));
  }
  for (const char* word : {"$(a)", "`a`", "${v=w}", "${v:-$(a)}", "$((v = 1))", "$((v++))",
                           "$(($v))", "${v#${w:=x}}"}) {
    CHECK(has_side_effects(word));
  }
}

}  // namespace lb::parser::test
