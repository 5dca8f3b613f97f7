// Linked into every sanitized program, since tests and daemons do not pass their environment on.
#ifdef LBSH_REPORTS

#define LBSH_TO_FILE "log_path='" LBSH_REPORTS "/report':log_exe_name=1"

// An abort is how the standard library's checks and uncaught exceptions end.
extern "C" const char* __asan_default_options() { return LBSH_TO_FILE ":handle_abort=1"; }
extern "C" const char* __ubsan_default_options() { return LBSH_TO_FILE ":print_stacktrace=1"; }

#endif
