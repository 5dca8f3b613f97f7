// A signal that comes between the shell's last look and a blocking call does not interrupt that
// call, and some calls, such as opening a named pipe, have no form that takes a signal mask. So
// until a caught signal has been dealt with, a timer interrupts again, ever less often.
#pragma once

namespace lb::shell {

// For a signal handler. The timer sends SIGURG, so nothing is done while a trap has that signal.
void start_reminders();
void stop_reminders();
// Before SIGURG gets another disposition.
void end_reminders();

}  // namespace lb::shell
