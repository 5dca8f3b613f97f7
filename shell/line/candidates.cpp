#include "shell/line/candidates.hpp"

#include <pwd.h>

#include <algorithm>
#include <cstring>

#include "base/paths.hpp"
#include "parser/parser.hpp"
#include "parser/quote.hpp"
#include "parser/token.hpp"
#include "shell/exec/script.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/glob.hpp"
#include "shell/expand/parameters.hpp"
#include "shell/line/tab_key.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

void append(Candidates& all, const Candidates& more) {
  all.insert(all.end(), more.begin(), more.end());
}

Candidates names_of(Shell& shell, bool (*wanted)(const Symbol&)) {
  Candidates names;
  for (const Symbol* symbol : shell.symbols.sorted(wanted)) names.push_back(symbol->text);
  return names;
}

// With the folder as it was typed, ~ included.
template <typename Wanted>
Candidates paths(Shell& shell, const std::string& prefix, Wanted wanted) {
  const std::string typed = prefix.substr(0, prefix.rfind('/') + 1);
  std::string folder = typed.empty() ? "./" : typed;
  if (folder.starts_with('~')) {
    const size_t slash = folder.find('/');
    if (const auto home = home_of(shell, folder.substr(1, slash - 1)))
      folder.replace(0, slash, *home);
  }
  Candidates found;
  const std::string start = prefix.substr(typed.size());
  const auto compare = completion_ignores_case() ? ::strncasecmp : std::strncmp;
  for (const std::string& name : list_directory(folder)) {
    if (compare(name.c_str(), start.c_str(), start.size()) == 0 && wanted(folder + name))
      found.push_back(typed + name);
  }
  std::ranges::sort(found);
  return found;
}

Candidates commands(Shell& shell, const std::string& prefix) {
  if (prefix.find('/') != std::string::npos) {
    return paths(shell, prefix, [](const std::string& path) { return may_access(path, X_OK); });
  }
  Candidates found;
  for (const char* action : {"alias", "keyword", "function", "builtin"})
    append(found, complete_action(shell, action, prefix));
  search_path(shell.programs.folders(), "",
              [&](std::string_view /*folder*/, const std::string& folder) {
                for (const std::string& name : starting_with(prefix, list_directory(folder))) {
                  if (is_executable_file(folder + name)) found.push_back(name);
                }
                return false;
              });
  return found;
}

Candidates users(Shell& /*shell*/, const std::string& /*prefix*/) {
  Candidates names;
  ::setpwent();
  while (const passwd* account = ::getpwent()) names.emplace_back(account->pw_name);
  ::endpwent();
  return names;
}

template <typename Range, typename Name>
Candidates each_of(const Range& range, Name name) {
  Candidates names;
  for (const auto& item : range) names.emplace_back(name(item));
  std::erase(names, "");
  return names;
}

struct Action {
  std::string_view name;
  Candidates (*list)(Shell&, const std::string& prefix);
};

constexpr Action kActions[] = {
    {"alias",
     [](Shell& shell, const std::string&) {
       return each_of(shell.aliases, [](const auto& alias) { return alias.first; });
     }},
    {"arrayvar",
     [](Shell& shell, const std::string&) {
       return names_of(shell, [](const Symbol& each) { return each.variable.is_array(); });
     }},
    {"builtin",
     [](Shell& shell, const std::string&) {
       return each_of(shell.symbols.builtins(), [](const Builtin& each) { return each.name; });
     }},
    {"command", commands},
    {"directory",
     [](Shell& shell, const std::string& prefix) { return paths(shell, prefix, is_directory); }},
    {"export",
     [](Shell& shell, const std::string&) {
       return names_of(shell, [](const Symbol& each) {
         return each.variable.exported && each.variable.has_value();
       });
     }},
    {"file",
     [](Shell& shell, const std::string& prefix) {
       return paths(shell, prefix, [](const std::string&) { return true; });
     }},
    {"function",
     [](Shell& shell, const std::string&) {
       return names_of(shell, [](const Symbol& each) { return each.function.body != nullptr; });
     }},
    {"job",
     [](Shell& shell, const std::string&) {
       return each_of(shell.jobs.all(), [](const auto& each) {
         return each.second.text.substr(0, each.second.text.find(' '));
       });
     }},
    {"keyword",
     [](Shell&, const std::string&) {
       return each_of(
           std::span(parser::kTokenSpellings).subspan(static_cast<size_t>(parser::TokenKind::If)),
           std::identity());
     }},
    {"setopt",
     [](Shell&, const std::string&) {
       return each_of(all_options(), [](const Option& each) { return each.name; });
     }},
    {"user", users},
    {"variable",
     [](Shell& shell, const std::string&) {
       return names_of(shell, [](const Symbol& each) { return each.variable.has_value(); });
     }},
};

// The list of -W is split into words, and they are expanded.
Candidates expand_word_list(Shell& shell, const std::string& list) {
  const std::string expanded = expand_prompt(shell, list);
  const Value& ifs = shell.value_of("IFS");
  return each_of(split_words(expanded, ifs.is_set() ? ifs.text() : " \t\n"), std::identity());
}

std::string call_of(const std::string& command, const CompletionContext& context) {
  return command + ' ' + parser::single_quoted(context.command) + ' ' +
         parser::single_quoted(context.word) + ' ' + parser::single_quoted(context.previous);
}

Candidates ask_function(Shell& shell, const std::string& function,
                        const CompletionContext& context) {
  const parser::NameRef name(shell.symbols.intern("COMPREPLY"));
  const Variables::Scope scope(shell.variables);
  shell.variables.hide(symbol_of(name));
  shell.variables.unset(symbol_of(name));
  const Override status(shell.status, shell.status);
  const Override last_argument(shell.last_argument, shell.last_argument);
  const Override errexit(shell.errexit_ignored, true);
  run_text(shell, call_of(parser::single_quoted(function), context));
  const parser::Parameter all{
      .kind = parser::Parameter::Kind::Elements, .special = '@', .variable = &*name};
  return each_of(Subject(shell, all).items(), std::identity());
}

void remove_matching(Shell& shell, std::string_view filter, Candidates& found) {
  const bool negated = filter.starts_with('!') && !filter.starts_with("!(");
  parser::Pattern pattern;
  pattern.compile(filter.substr(negated ? 1 : 0), true);
  std::erase_if(found, [&](const std::string& each) {
    return pattern.matches(each, shell.locale) != negated;
  });
}

}  // namespace

Candidates starting_with(const std::string& prefix, Candidates words) {
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(prefix); });
  return words;
}

std::string output_of(Shell& shell, const std::string& command) {
  return expand_prompt(shell, "$(" + command + "\n)");
}

bool is_completion_action(std::string_view name) {
  return std::ranges::find(kActions, name, &Action::name) != std::end(kActions);
}

Candidates complete_action(Shell& shell, std::string_view action, const std::string& prefix) {
  Candidates found = std::ranges::find(kActions, action, &Action::name)->list(shell, prefix);
  const bool has_matched = action == "file" || action == "directory" || action == "command";
  return has_matched ? found : starting_with(prefix, std::move(found));
}

Candidates complete_by(Shell& shell, const Completion& completion,
                       const CompletionContext& context) {
  Candidates found;
  for (const std::string& action : completion.actions)
    append(found, complete_action(shell, action, context.word));
  Fields globbed;
  glob(completion.value('G'), shell.options, shell.locale, globbed);
  append(found, each_of(globbed.view(), std::identity()));
  append(found, starting_with(context.word, expand_word_list(shell, completion.value('W'))));
  if (completion.values.contains('F'))
    append(found, ask_function(shell, completion.value('F'), context));
  if (completion.values.contains('C')) {
    const std::string output =
        output_of(shell, "export COMP_LINE COMP_POINT; " + call_of(completion.value('C'), context));
    append(found, each_of(split_words(output, "\n"), std::identity()));
  }
  if (completion.values.contains('X')) remove_matching(shell, completion.value('X'), found);
  for (std::string& each : found) each = completion.value('P') + each + completion.value('S');
  if (completion.has("plusdirs") || (found.empty() && completion.has("dirnames"))) {
    append(found, complete_action(shell, "directory", context.word));
  }
  return found;
}

}  // namespace lb::shell
