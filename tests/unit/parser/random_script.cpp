#include "support.hpp"

namespace lb::parser::test {
namespace {

// Each piece is appended in a statement of its own, so that the order of the dice is fixed.
class Writer {
 public:
  explicit Writer(Dice& dice) : dice_(dice) {}

  std::string script() {
    and_or(3);
    newline();
    return text_;
  }

 private:
  void put(std::initializer_list<std::string_view> choices) { text_ += dice_.pick(choices); }

  void newline() {
    text_ += '\n';
    for (; here_documents_ > 0; --here_documents_) {
      put({"", "text $v \\$ \"q\" `b`\n", "EOF\n\t${v:-'a'} \\\\\n"});
      text_ += "STOP\n";
    }
  }

  void expansion(int depth, bool quoted) {
    switch (dice_.below(depth > 0 ? 5 : 2)) {
      case 0:
        return put({"$v ", "${v}", "$1", "${12}", "$@", "$*", "$#", "$?", "$$", "${#v}", "${##}",
                    "${a[i + $1]}", "${#a[@]}", "${!v}", "${!a[*]}", "${!v@}", "${v:1:$((2))}",
                    "${v: -1}", "${v@Q}"});
      case 1: return put({"$((1 + $v * (w - 2)))", "`a \\`b\\``", "$()", "$((x = ${#v}))"});
      case 2: {
        const int outer = std::exchange(here_documents_, 0);
        text_ += "$( ";
        list(depth - 1);
        newline();
        text_ += ')';
        here_documents_ = outer;
        return;
      }
      case 3:
        put({"${v#", "${1##", "${v%", "${@%%", "${v/x/", "${a[@]//\\//", "${v/#", "${v^^",
             "${!v,"});
        word(depth - 1);
        break;
      default:
        put({"${v-", "${v:-", "${v=", "${v:?", "${*+", "${2:+"});
        if (quoted) {
          double_quoted_text(depth - 1);
        } else {
          word(depth - 1);
        }
    }
    text_ += '}';
  }

  void double_quoted_text(int depth) {
    for (size_t count = dice_.below(3); count > 0; --count) {
      if (dice_.below(2)) {
        put({"text", " ", "\\\"", "\\$", "\\x", "'", "*", "\\\\", "~", "$ "});
      } else {
        expansion(depth, true);
      }
    }
  }

  void word(int depth) {
    put({"a", "w=", "./", "~/", "~u/", "-x", "é", "''"});
    for (size_t count = dice_.below(3); count > 0; --count) {
      const size_t kind = dice_.below(4);
      if (kind == 0)
        put({"b", "*", "[a-z]", "1", ":~/", "=", "\\\n", "$.", "#", "{x,y}", "{1..3}", "<(p)",
             ">(q | r)"});
      if (kind == 1) put({"'s \"q\" $v'", "\\;", "\\'", "$'\\n\\''", "\"\"", "'\\'"});
      if (kind == 2) {
        expansion(depth, false);
        if (text_.ends_with(' ')) text_.pop_back();
      }
      if (kind == 3) {
        text_ += '"';
        double_quoted_text(depth);
        text_ += '"';
      }
    }
  }

  void redirections(int depth) {
    while (dice_.below(5) == 0) {
      if (dice_.below(4) == 0) {
        put({" <<STOP", " <<-STOP", " 3<<'STOP'"});
        ++here_documents_;
      } else {
        put({" <", " >", " 2>>", " >|", " 5<>", " <&", " 2>&", " <<<", " &>>", " {fd}>"});
        word(depth);
      }
    }
  }

  void simple_command(int depth) {
    put({"cmd", "v=1 cmd", "export", "v=~:~/ w=", ">f if", "\\fi",
         "a=(1 [k]+=$v\n'x y') b[i + 1]+=~ cmd", "local -a l=(\"$@\")"});
    for (size_t count = dice_.below(3); count > 0; --count) {
      text_ += ' ';
      word(depth);
    }
  }

  void body(std::string_view opening, int depth, std::string_view closing) {
    text_ += opening;
    list(depth);
    separator();
    text_ += closing;
  }

  void case_clause(int depth) {
    text_ += "case ";
    word(depth);
    text_ += " in ";
    for (size_t count = dice_.below(3); count > 0; --count) {
      put({"", "(", "(esac|", "x | "});
      word(depth);
      text_ += ") ";
      if (dice_.below(3)) list(depth);
      put({" ;; ", " ;& ", " ;;& "});
    }
    text_ += "esac";
  }

  void compound_command(int depth) {
    if (dice_.below(6) == 0) put({"f() ", "function g ", "function h()"});
    switch (dice_.below(8)) {
      case 6:
        return put({"(( i++ < $n ))", "[[ $a == +(b|c)* && ( ! -f x || 1 -lt 2 ) ]]",
                    "[[ a =~ ^(b c|d)\\.'e'$ || a<b ]]"});
      case 7:
        return body(
            dice_.pick({"for ((i = 0; i < $n; i++)) do ", "for ((;;)); do ", "select v in a; do "}),
            depth, "done");
      case 0: return body("{ ", depth, "}");
      case 1: return body("( ", depth, ")");
      case 2:
        body("if ", depth, "");
        while (dice_.below(3) == 0) body("then :; elif ", depth, "");
        if (dice_.below(2)) return body("then :; else ", depth, "fi");
        return body("then ", depth, "fi");
      case 3: body(dice_.pick({"while ", "until "}), depth, ""); return body("do ", depth, "done");
      case 4:
        return body(dice_.pick({"for v do ", "for v in; do ", "for in in do \"$@\" *; do "}), depth,
                    "done");
      default: return case_clause(depth);
    }
  }

  void pipeline(int depth) {
    put({"", "", "", "! ", "time -p "});
    for (bool more = true; more;) {
      if (depth > 0 && dice_.below(3) == 0) {
        compound_command(depth - 1);
      } else {
        simple_command(depth);
      }
      redirections(depth);
      more = dice_.below(5) == 0;
      if (more) put({" | ", " |& "});
    }
  }

  void and_or(int depth) {
    pipeline(depth);
    while (dice_.below(5) == 0) {
      put({" && ", " || "});
      pipeline(depth);
    }
  }

  void separator() {
    if (dice_.below(3) == 0) return newline();
    put({"; ", " & "});
  }

  void list(int depth) {
    and_or(depth);
    while (dice_.below(4) == 0) {
      separator();
      and_or(depth);
    }
  }

  Dice& dice_;
  std::string text_;
  int here_documents_ = 0;
};

}  // namespace

std::string random_script(Dice& dice) { return Writer(dice).script(); }

}  // namespace lb::parser::test
