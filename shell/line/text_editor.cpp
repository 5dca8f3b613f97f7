#include "shell/line/text_editor.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "parser/quote.hpp"
#include "shell/exec/script.hpp"

namespace lb::shell {

std::string edit_text(Shell& shell, const std::string& editor, const std::string& text) {
  const std::string& folder = shell.value_of("TMPDIR").text();
  std::string path = (folder.empty() ? "/tmp" : folder) + "/lbsh-fc.XXXXXX";
  const Fd file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file) throw system_error(path);

  const bool accepted = write_all(file.get(), text) &&
                        run_text(shell, editor + ' ' + parser::single_quoted(path)).status == 0;
  std::optional<std::string> result = read_file(path);
  ::unlink(path.c_str());
  if (!accepted || !result) throw Error{"the editor failed, so nothing was run"};
  while (result->ends_with('\n')) result->pop_back();
  return *result;
}

}  // namespace lb::shell
