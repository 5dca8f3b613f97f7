// What the character grammar and the token grammar add to PEGTL. Only their two files include this.
#pragma once

#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>

#include <type_traits>

namespace lb::parser::rules {

namespace pegtl = tao::pegtl;

// A PEGTL input that never rewinds: what a failed rule has consumed stays consumed. Both grammars
// decide on one character or token, which their leaves get from the state, so parsing is linear.
struct Forward {
  struct Marker {
    static constexpr pegtl::rewind_mode next_rewind_mode = pegtl::rewind_mode::dontcare;
    bool operator()(bool matched) const { return matched; }
  };
  template <pegtl::rewind_mode>
  Marker mark() const {
    return {};
  }
};

// A rule that has `static bool matches(State&)` is a leaf. Under `must`, a rule that fails has the
// state throw an error, with the rule's `expected` text.
template <typename Rule>
struct Control {
  static constexpr bool enable = false;

  template <pegtl::apply_mode A, pegtl::rewind_mode, template <typename...> class Action,
            template <typename...> class Self, typename Input, typename State>
  [[gnu::always_inline]] static bool match(Input& input, State& state) {
    if constexpr (requires { Rule::matches(state); }) {
      return Rule::matches(state);
    } else {
      return pegtl::match<Rule, A, pegtl::rewind_mode::dontcare, Action, Self>(input, state);
    }
  }

  template <typename Input, typename State>
  static void raise(const Input& /*input*/, State& state) {
    if constexpr (requires { Rule::expected; }) {
      state.fail(Rule::expected);
    } else {
      state.fail("more input");
    }
  }
};

// Calls a member of the state. Matches unless that returns false.
template <auto Member, auto... Arguments>
struct act {
  template <typename State>
  static bool matches(State& state) {
    if constexpr (std::is_void_v<decltype((state.*Member)(Arguments...))>) {
      (state.*Member)(Arguments...);
      return true;
    } else {
      return (state.*Member)(Arguments...);
    }
  }
};

template <typename Rule, typename State>
bool run(State& state) {
  Forward input;
  return pegtl::parse<Rule, pegtl::nothing, Control>(input, state);
}

}  // namespace lb::parser::rules
