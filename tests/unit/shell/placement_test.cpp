// What the interpreter tells the balancer.
#include "shell/exec/placement.hpp"

#include <catch2/catch.hpp>

#include "parser/parser.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

struct Fixture {
  std::shared_ptr<const parser::Command> parse(std::string_view text) {
    parser::StringSource source(text);
    return parser::Parser(shell.parsing, source).next_command();
  }

  static std::string show(const Step& step) {
    std::string text;
    for (const auto& stage : step.stages) {
      if (!text.empty()) text += "| ";
      for (const std::string& arg : stage ? stage->argv : std::vector<std::string>{"(shell)"})
        text += arg + ' ';
    }
    return text + (step.background ? "& " : "; ");
  }

  std::string ahead(std::string_view text) {
    return show(expand_ahead(shell, stages_of(*parse(text))));
  }

  std::string foreseen(std::string_view text) {
    std::vector<Step> steps;
    foresee(shell, *parse(text), steps, 10);
    std::string shown;
    for (const Step& step : steps) shown += show(step);
    return shown;
  }

  Shell shell{all_builtins()};
};

}  // namespace

TEST_CASE_METHOD(Fixture, "only external stages without side effects are expanded ahead") {
  shell.assign("v", "a b");
  CHECK(ahead("sort $v | echo x | xz $(v) | wc ${u=1} | cut >$((n = 1)) | w=$(v) tr | { gzip; }") ==
        "sort a b | (shell) | (shell) | (shell) | (shell) | (shell) | (shell) ; ");
  CHECK(ahead("sort ${u?} | uniq $((1 + 1))") == "(shell) | uniq 2 ; ");
  CHECK_FALSE(shell.value_of("u").is_set());
  CHECK_FALSE(shell.value_of("n").is_set());
}

TEST_CASE_METHOD(Fixture, "a stage has its own LB_ON and environment") {
  shell.assign("LB_ON", "any");
  const Step step = expand_ahead(shell, stages_of(*parse("LB_ON=b sort | uniq")));
  CHECK(step.stages[0]->wanted_machine == "b");
  CHECK(step.stages[0]->environment == std::vector<std::string>{"LB_ON=b"});
  CHECK(step.stages[1]->wanted_machine == "any");
  CHECK(step.stages[1]->environment.empty());
}

TEST_CASE_METHOD(Fixture, "later commands are foreseen as far as that is harmless and right") {
  CHECK(foreseen("( sort f | uniq ); xz g") == "sort f | uniq ; xz g ; ");
  CHECK(foreseen("( sort f; uniq ) & xz g") == "sort f & xz g ; ");
  CHECK(foreseen("echo a; xz -9 $(v) g && gzip") == "(shell) ; xz -9 ; gzip ; ");
  CHECK(foreseen("sort; v=new; xz $v") == "sort ; (shell) ; ");
  CHECK(foreseen("sort; cd d; xz *") == "sort ; (shell) ; ");
  CHECK(foreseen("sort; if a; then b; fi; xz") == "sort ; ");
}

}  // namespace lb::shell
