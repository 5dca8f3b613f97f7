#include "shell/state/variables.hpp"

#include <catch2/catch.hpp>

namespace lb::shell {
namespace {

struct Fixture {
  std::string environment() {
    std::string text;
    for (char* const* entry = variables.environment(); *entry; ++entry) text.append(*entry) += ' ';
    return text;
  }

  Options options;
  SymbolTable symbols{{}};
  Variables variables{symbols, options};
  Symbol& v = symbols.permanent("v");
};

}  // namespace

TEST_CASE_METHOD(Fixture, "the cached environment follows every change") {
  std::string entries[] = {"v=1", "not-a-name=2"};
  char* const inherited[] = {entries[0].data(), entries[1].data(), nullptr};
  variables.import_environment(inherited);
  CHECK(environment() == "v=1 not-a-name=2 ");
  variables.change(v).set(7);
  CHECK(environment() == "v=7 not-a-name=2 ");
  {
    const Variables::Scope scope(variables);
    variables.hide(v);
    variables.unset(v);
    CHECK(environment() == "not-a-name=2 ");
  }
  CHECK(environment() == "v=7 not-a-name=2 ");
}

TEST_CASE_METHOD(Fixture, "an undo restores values, also beneath locals and other undos") {
  variables.change(v).set("outer");
  {
    const Variables::Undo outer(variables);
    variables.change(v).set("first");
    {
      const Variables::Undo inner(variables);
      variables.change(v).set("second");
      variables.hide(v);
      variables.change(v).set("local");
    }
    CHECK(v.variable.value.text() == "first");
  }
  CHECK(v.variable.value.text() == "outer");
}

TEST_CASE_METHOD(Fixture, "names that stand for nothing are freed, and no others") {
  variables.change(symbols.intern("kept")).set("value");
  for (int i = 0; i < 100000; ++i) {
    symbols.intern("name" + std::to_string(i));
    symbols.collect_garbage();
  }
  CHECK(symbols.sorted([](const Symbol&) { return true; }).size() < 2000);
  CHECK(symbols.intern("kept").variable.value.text() == "value");
  CHECK(&symbols.intern("v") == &v);
}

}  // namespace lb::shell
