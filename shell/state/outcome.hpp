#pragma once

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

namespace lb::shell {

enum class Jump : uint8_t {
  None,
  Break,
  Continue,
  Return,
  Exit,
  Abort,      // after an error: ends a script or subshell, but only the command line at a prompt
  Interrupt,  // Ctrl-C in an interactive shell
};

// How a command ended, and where control goes from there.
struct Outcome {
  Outcome(int its_status = 0, Jump its_jump = Jump::None, uint16_t its_levels = 0)
      : status(its_status), jump(its_jump), levels(its_levels) {}

  bool jumps() const { return jump != Jump::None; }

  int status;
  Jump jump;
  uint16_t levels;  // the loops to break or continue
};

constexpr int kFailure = 1;
constexpr int kMisuse = 2;
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;
constexpr int kSignalled = 128;

// Travels no further than to the command that was being expanded or run, which reports it.
struct Error {
  std::string message;
  int status = kFailure;
  std::optional<Outcome> instead;  // of a trap that has left the command, which is no error
};

// Gives up a command because of a signal, which needs no message.
inline Error interruption(int signal) { return {"", kSignalled + signal}; }

inline Error system_error(const std::string& subject, int status = kFailure) {
  return {subject + ": " + std::strerror(errno), status};
}

}  // namespace lb::shell
