#include "parser/walk.hpp"
#include "support.hpp"

namespace lb::parser::test {
namespace {

template <typename Number>
std::string number(Number value) {
  return std::to_string(static_cast<int>(value)) + ',';
}

std::string dump(const Word& word);

std::string dump(const Arithmetic* arithmetic) { return arithmetic ? dump(arithmetic->text) : "-"; }

std::string dump(const Assignment& assignment) {
  return (assignment.variable ? assignment.variable->text : "") + dump(assignment.subscript) +
         number(assignment.appends) + dump(assignment.value);
}

std::string dump(const Parameter& parameter) {
  std::string text = number(parameter.kind) + number(parameter.special) +
                     number(parameter.position) + number(parameter.op) + number(parameter.colon) +
                     dump(parameter.operand.word);
  if (parameter.variable) text += parameter.variable->text;
  if (const auto* details = parameter.details) {
    text += dump(details->subscript) + dump(details->offset) + dump(details->length) +
            dump(details->replacement);
    if (details->pointer) text += dump(*details->pointer);
  }
  return text;
}

std::string dump(const Word& word) {
  std::string text = "<";
  for (const WordPart& part : word.parts) {
    text += '[' + number(part.kind) + number(part.quoted) + number(part.text().size());
    text += part.text();
    if (part.kind == WordPart::Kind::Parameter) {
      text += dump(part.as<Parameter>());
    } else if (part.kind == WordPart::Kind::Array) {
      for (const Assignment& element : part.as<ArrayLiteral>().elements) text += dump(element);
    } else if (part.kind == WordPart::Kind::Process) {
      const auto& process = part.as<ProcessSubstitution>();
      text += number(process.reads) + (process.body ? test::dump(*process.body) : "");
    } else if (part.kind == WordPart::Kind::Arithmetic) {
      text += dump(part.as<Arithmetic>().text);
    } else if (part.kind == WordPart::Kind::Substitution && part.as<Substitution>().body) {
      text += test::dump(*part.as<Substitution>().body);
    }
    text += ']';
  }
  return text + number(word.shape) + '>';
}

std::string own_fields(const Command& command) {
  using Kind = Command::Kind;
  std::string text;
  if (command.kind == Kind::Simple) {
    for (const auto& each : command.as<SimpleCommand>().assignments) text += dump(each);
    for (const Word& word : command.as<SimpleCommand>().words) text += dump(word);
  } else if (command.kind == Kind::AndOr) {
    for (const auto& link : command.as<AndOr>().links) text += number(link.on_success);
  } else if (command.kind == Kind::Loop) {
    text = number(command.as<Loop>().until);
  } else if (command.kind == Kind::For) {
    const auto& loop = command.as<For>();
    text = loop.variable->text + number(loop.words.has_value()) + number(loop.selects);
    for (const Word& word : loop.words.value_or(Sequence<Word>())) text += dump(word);
  } else if (command.kind == Kind::Case) {
    text = dump(command.as<Case>().subject);
    for (const auto& item : command.as<Case>().items) {
      for (const PatternWord& pattern : item.patterns) text += dump(pattern.word);
      text += number(item.ending) + number(item.body != nullptr);
    }
  } else if (command.kind == Kind::Test) {
    const auto& test = command.as<Test>();
    text = number(test.form) + std::string(test.op) + dump(test.left) + dump(test.right.word);
  } else if (command.kind == Kind::Arithmetic) {
    text = dump(command.as<ArithmeticCommand>().expression);
  } else if (command.kind == Kind::ArithmeticFor) {
    const auto& loop = command.as<ArithmeticFor>();
    text = dump(loop.start) + dump(loop.condition) + dump(loop.step);
  } else if (command.kind == Kind::Timed) {
    text = number(command.as<Timed>().portable);
  } else if (command.kind == Kind::FunctionDefinition) {
    text = command.as<FunctionDefinition>().name->text +
           test::dump(*command.as<FunctionDefinition>().body);
  }
  return text;
}

}  // namespace

std::string dump(const Command& command) {
  std::string text = '(' + number(command.kind) + own_fields(command);
  for (const Redirection& each : command.redirections)
    text += number(each.kind) + number(each.fd) + number(each.fd_variable != nullptr) +
            dump(*each.target);
  all_children(command, [&](const Command& child) {
    text += dump(child);
    return true;
  });
  return text + ')';
}

}  // namespace lb::parser::test
