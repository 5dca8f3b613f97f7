# With LBSH_FUZZ these are libFuzzer's programs. In any other build they try their seeds once.
add_library(fuzz_entry OBJECT fuzz.cpp)
target_link_libraries(fuzz_entry PUBLIC lb_base)
if(LBSH_FUZZ)
  # mold leaves the coverage tables of a program without PIE out of step.
  target_link_options(fuzz_entry INTERFACE -fsanitize=fuzzer -fuse-ld=bfd)
else()
  target_sources(fuzz_entry PRIVATE replay.cpp)
  target_compile_options(fuzz_entry PUBLIC -O0)
endif()

# lb_fuzzer(NAME target...)
function(lb_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_entry ${ARGN})
  add_test(NAME fuzz.${name}
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:fuzz_${name}> -runs=0)
endfunction()

lb_fuzzer(config lb_daemons_accounts lb_daemons_policy)
# One file of the shell, which spares building all the rest.
target_sources(fuzz_config PRIVATE ${PROJECT_SOURCE_DIR}/shell/line/history_format.cpp)
target_include_directories(fuzz_config PRIVATE ${PROJECT_BINARY_DIR}/include/lb_shell)

lb_fuzzer(shell lb_parser)
target_sources(fuzz_shell PRIVATE ../unit/parser/dump.cpp)

lb_fuzzer(wire lb_daemons_policy)
