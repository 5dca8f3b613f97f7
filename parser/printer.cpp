#include "parser/printer.hpp"

#include <array>
#include <utility>

#include "parser/token.hpp"
#include "parser/word_printer.hpp"

namespace lb::parser {
namespace {

using Kind = Command::Kind;

bool ends_in_ampersand(const Command& command) {
  const Command& last = command.kind == Kind::List ? *command.as<List>().items.back() : command;
  return last.kind == Kind::Background;
}

class Printer {
 public:
  std::string finish(const Command& command) {
    print(command);
    if (!here_documents_.empty()) out_ += '\n';
    return out_ + here_documents_;
  }

  std::string finish_function(const Command& body) {
    indented_ = true;
    if (body.kind == Kind::Group) {
      print(body);
    } else {
      block("{ ", body, "}");
    }
    return here_documents_.empty() ? out_ : out_ + '\n' + here_documents_;
  }

 private:
  void print(const Command& command) {
    switch (command.kind) {
      case Kind::Simple: return simple(command.as<SimpleCommand>());
      case Kind::Pipeline: pipeline(command.as<Pipeline>()); break;
      case Kind::Negation: enclosed("! ", *command.as<Negation>().body, ""); break;
      case Kind::AndOr: and_or(command.as<AndOr>()); break;
      case Kind::List: list(command.as<List>()); break;
      case Kind::Background: enclosed("", *command.as<Background>().body, " &"); break;
      case Kind::Group: group(command.as<Group>()); break;
      case Kind::Subshell: enclosed("( ", *command.as<Subshell>().body, " )"); break;
      case Kind::If: if_clause(command.as<If>()); break;
      case Kind::Loop: loop(command.as<Loop>()); break;
      case Kind::For: for_clause(command.as<For>()); break;
      case Kind::Case: case_clause(command.as<Case>()); break;
      case Kind::FunctionDefinition: function(command.as<FunctionDefinition>()); break;
      case Kind::Timed: timed(command.as<Timed>()); break;
      case Kind::Arithmetic:
        out_ += "((" + print_arithmetic(command.as<ArithmeticCommand>().expression) + "))";
        break;
      case Kind::ArithmeticFor: arithmetic_for(command.as<ArithmeticFor>()); break;
      case Kind::Conditional: conditional(command.as<Conditional>()); break;
      case Kind::Test: test(command.as<Test>()); break;
    }
    for (const Redirection& each : command.redirections) out_ += ' ' + redirection(each);
  }

  void enclosed(std::string_view before, const Command& body, std::string_view after) {
    out_ += before;
    print(body);
    out_ += after;
  }

  void terminated(std::string_view before, const Command& body, std::string_view after) {
    enclosed(before, body, ends_in_ampersand(body) ? " " : "; ");
    out_ += after;
  }

  void new_line() {
    out_.append("\n").append(std::exchange(here_documents_, {})).append(4 * depth_, ' ');
  }

  // The body of a compound command.
  void block(std::string_view before, const Command& body, std::string_view after) {
    if (!indented_) return terminated(before, body, after);
    out_ += before;
    ++depth_;
    const auto lines = body.kind == Kind::List
                           ? std::span<const Command* const>(body.as<List>().items)
                           : std::span<const Command* const>();
    for (const Command* line : lines) {
      new_line();
      enclosed("", *line, line == lines.back() || ends_in_ampersand(*line) ? "" : ";");
    }
    if (lines.empty()) {
      new_line();
      print(body);
    }
    --depth_;
    new_line();
    out_ += after;
  }

  void simple(const SimpleCommand& command) {
    const size_t start = out_.size();
    const auto add = [&](const std::string& item) {
      out_ += out_.size() > start ? ' ' + item : item;
    };
    const auto add_redirections = [&] {
      for (const Redirection& each : command.redirections) add(redirection(each));
    };
    for (const Assignment& each : command.assignments) {
      add(print_assignment(each));
    }
    // Only what precedes it keeps a command named like a reserved word from being one.
    const bool reserved =
        command.name && classify_word(command.name->text, false) != TokenKind::Word;
    if (reserved) add_redirections();
    for (const Word& word : command.words) add(print_word(word));
    if (!reserved) add_redirections();
  }

  std::string redirection(const Redirection& redirection) {
    const std::string_view op = spelling(static_cast<TokenKind>(
        static_cast<int>(TokenKind::Less) + static_cast<int>(redirection.kind)));
    std::string text =
        redirection.fd == (op[0] == '<' ? 0 : 1) ? "" : std::to_string(redirection.fd);
    if (redirection.fd_variable) text = '{' + redirection.fd_variable->text + '}';
    text += op;
    if (redirection.kind != Redirection::Kind::HereDocument) {
      const std::string target = print_word(*redirection.target);
      return text + (target.starts_with('<') || target.starts_with('>') ? " " : "") + target;
    }
    std::string body = print_here_document(*redirection.target);
    if (!body.empty() && body.back() != '\n') body += '\n';
    std::string delimiter = "EOF";
    while (body.find(delimiter) != std::string::npos) delimiter += delimiter;
    here_documents_ += body + delimiter + '\n';
    return text + delimiter;
  }

  void pipeline(const Pipeline& command) {
    for (const Command* stage : command.stages) {
      enclosed(stage == command.stages.front() ? "" : " | ", *stage, "");
    }
  }

  void and_or(const AndOr& command) {
    print(*command.first);
    for (const auto& link : command.links) {
      enclosed(link.on_success ? " && " : " || ", *link.command, "");
    }
  }

  void list(const List& command) {
    for (size_t i = 0; i + 1 < command.items.size(); ++i) terminated("", *command.items[i], "");
    print(*command.items.back());
  }

  void if_clause(const If& command) {
    for (const If::Branch& branch : command.branches) {
      terminated(&branch == &command.branches.front() ? "if " : "elif ", *branch.condition, "");
      block("then ", *branch.body, "");
    }
    if (command.otherwise) block("else ", *command.otherwise, "");
    out_ += "fi";
  }

  void loop(const Loop& command) {
    terminated(command.until ? "until " : "while ", *command.condition, "");
    block("do ", *command.body, "done");
  }

  void for_clause(const For& command) {
    out_ += (command.selects ? "select " : "for ") + command.variable->text;
    if (command.words) {
      out_ += " in";
      for (const Word& word : *command.words) out_ += ' ' + print_word(word);
    }
    block("; do ", *command.body, "done");
  }

  void case_clause(const Case& command) {
    out_ += "case " + print_word(command.subject) + " in ";
    for (const Case::Item& item : command.items) {
      for (const PatternWord& pattern : item.patterns) {
        out_ += (&pattern == &item.patterns.front() ? '(' : '|') + print_word(pattern.word);
      }
      out_ += ") ";
      if (item.body) enclosed("", *item.body, " ");
      out_ += std::array{";; ", ";& ", ";;& "}[static_cast<size_t>(item.ending)];
    }
    out_ += "esac";
  }

  void function(const FunctionDefinition& command) {
    // Without the keyword, a name such as a+=b would be an assignment.
    const std::string keyword =
        command.name->text.find('=') != std::string::npos ? "function " : "";
    enclosed(keyword + command.name->text + "() ", *command.body, "");
  }

  void timed(const Timed& command) {
    out_ += command.portable ? "time -p" : "time";
    if (command.body) enclosed(" ", *command.body, "");
  }

  void arithmetic_for(const ArithmeticFor& loop) {
    out_ += "for ((" + print_arithmetic(loop.start) + ';' + print_arithmetic(loop.condition) + ';' +
            print_arithmetic(loop.step);
    block(")); do ", *loop.body, "done");
  }

  void group(const Group& command) {
    if (in_conditional_) return enclosed("( ", *command.body, " )");
    block("{ ", *command.body, "}");
  }

  void conditional(const Conditional& command) {
    in_conditional_ = true;
    enclosed("[[ ", *command.body, " ]]");
    in_conditional_ = false;
  }

  void test(const Test& command) {
    if (command.form == Test::Form::Unary) out_.append(command.op) += ' ';
    out_ += print_word(command.left);
    if (command.form > Test::Form::Unary)
      out_.append(" ").append(command.op) += ' ' + print_word(command.right.word);
  }

  bool in_conditional_ = false;
  bool indented_ = false;
  size_t depth_ = 0;
  std::string out_;
  std::string here_documents_;
};

}  // namespace

std::string print(const Command& command) { return Printer().finish(command); }

std::string print_function_body(const Command& body) { return Printer().finish_function(body); }

}  // namespace lb::parser
