# Loading a shared library costs more than all the rest of the shell's start, so only libc is one.
find_library(READLINE_ARCHIVE libreadline.a REQUIRED)
find_library(TINFO_ARCHIVE libtinfo.a REQUIRED)

lb_part(shell
  SOURCES
    os/clock.cpp os/descriptors.cpp os/line_reader.cpp os/paths.cpp os/program.cpp os/regex.cpp
    os/signals.cpp os/terminal.cpp
    state/array.cpp state/computed.cpp state/history.cpp state/job.cpp state/job_table.cpp
    state/locale.cpp state/options.cpp state/program_cache.cpp state/separators.cpp state/shell.cpp
    state/symbols.cpp state/traps.cpp state/variables.cpp
    expand/arithmetic.cpp expand/array_values.cpp expand/expand.cpp expand/field_sink.cpp
    expand/glob.cpp expand/modifiers.cpp expand/parameters.cpp expand/places.cpp
    exec/assignments.cpp exec/children.cpp exec/compound.cpp exec/conditional.cpp exec/execute.cpp
    exec/external.cpp exec/functions.cpp exec/pipeline.cpp exec/placement.cpp exec/primaries.cpp
    exec/process_substitution.cpp exec/redirections.cpp exec/script.cpp exec/simple_command.cpp
    exec/sources.cpp exec/substitution.cpp exec/timing.cpp exec/trap_actions.cpp exec/undoable.cpp
    builtins/alias.cpp builtins/arguments.cpp builtins/bind.cpp builtins/cd.cpp builtins/command.cpp
    builtins/complete.cpp builtins/declarations.cpp builtins/directory_stack.cpp builtins/dot.cpp
    builtins/echo.cpp builtins/eval.cpp builtins/exec.cpp builtins/fc.cpp builtins/getopts.cpp
    builtins/hash.cpp builtins/history.cpp builtins/jobs.cpp builtins/jumps.cpp builtins/kill.cpp
    builtins/let.cpp builtins/mapfile.cpp builtins/printf.cpp builtins/printf_conversion.cpp
    builtins/read.cpp builtins/read_input.cpp builtins/set.cpp builtins/shift.cpp builtins/shopt.cpp
    builtins/table.cpp builtins/test.cpp builtins/times.cpp builtins/trap.cpp builtins/ulimit.cpp
    builtins/umask.cpp builtins/unset.cpp builtins/wait.cpp
    line/candidates.cpp line/completer.cpp line/editor.cpp line/history_file.cpp
    line/interactive.cpp line/notices.cpp line/prompt_source.cpp line/prompt_text.cpp
    line/tab_key.cpp
    start/invocation.cpp start/startup.cpp
  USES lb_base lb_parser
  PRIVATE ${READLINE_ARCHIVE} ${TINFO_ARCHIVE})

add_subdirectory(balance)

add_executable(lbsh main.cpp)
target_link_libraries(lbsh PRIVATE lb_shell lb_shell_balance)
# No relocations to apply at start, and no symbols for each forked child to bind again.
target_compile_options(lb_shell PUBLIC -fno-pie -fno-plt)
# At -O3, GCC 12 sees overlaps in std::string that are not there (its bug 105329).
target_compile_options(lb_parser PRIVATE -fno-pie -fno-plt -Wno-restrict $<$<CONFIG:Release>:-O3>)
target_link_options(lb_shell INTERFACE -no-pie)
target_link_options(lb_parser INTERFACE -no-pie)
target_link_options(lbsh PRIVATE -static-libstdc++ -static-libgcc)
if(LBSH_LTO)
  # Only GNU ld reads such a script. It writes in small pieces, and a file that the page cache holds
  # in small pieces is slower to map than a fresh copy.
  target_link_options(lbsh PRIVATE -fuse-ld=bfd -ffunction-sections -Wl,-z,noseparate-code
                      -Wl,-T,${CMAKE_CURRENT_SOURCE_DIR}/startup.ld)
  set_target_properties(lbsh PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/startup.ld)
  add_custom_command(TARGET lbsh POST_BUILD
    COMMAND cp $<TARGET_FILE:lbsh> lbsh.copy COMMAND mv lbsh.copy $<TARGET_FILE:lbsh>)
endif()
set_target_properties(lb_shell lbsh PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${LBSH_LTO})
