// lbc, the control program.
#include <unistd.h>

#include <iostream>

#include "base/words.hpp"
#include "daemons/lbc/cli/command_line.hpp"

namespace {

// Its status is that of the last command, as a shell's is.
int prompt() {
  const bool interactive = ::isatty(STDIN_FILENO) != 0;
  if (interactive) std::cout << "Type 'help' for the commands, and 'quit' to leave.\n";
  int status = 0;
  while (true) {
    if (interactive) std::cout << "lbc> " << std::flush;
    std::string line;
    if (!std::getline(std::cin, line)) break;
    const auto words = lb::split_words(line, " \t\r");
    if (words.empty() || words[0].starts_with('#')) continue;
    if (words[0] == "quit" || words[0] == "exit") return interactive ? 0 : status;
    status = lb::daemons::run_command(line);
  }
  if (interactive) std::cout << '\n';
  return interactive ? 0 : status;
}

}  // namespace

int main(int argc, char** argv) {
  return argc > 1 ? lb::daemons::run_command(std::vector<std::string>(argv + 1, argv + argc))
                  : prompt();
}
