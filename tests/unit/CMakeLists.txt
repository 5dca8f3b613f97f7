find_package(Catch2 2.13 REQUIRED)

add_library(catch_main STATIC catch_main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_definitions(catch_main PUBLIC CATCH_CONFIG_FAST_COMPILE)
# Test code gains nothing from optimisation, and compiles several times faster without it.
target_compile_options(catch_main PUBLIC -O0)

# lb_unit_test(NAME SOURCES file... USES target...)
function(lb_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE catch_main ${arg_USES})
  add_test(NAME unit.${name} COMMAND ${name}_test)
endfunction()

lb_unit_test(planner SOURCES planner/planner_test.cpp USES lb_planner)
lb_unit_test(remote
  SOURCES remote/codec_test.cpp remote/files_test.cpp remote/messages_test.cpp
  USES lb_remote)
lb_unit_test(daemons
  SOURCES daemons/acceptance_test.cpp daemons/config_test.cpp daemons/hints_test.cpp
          daemons/scheduler_test.cpp
  USES lb_daemons_accounts lb_daemons_policy)

lb_unit_test(parser
  SOURCES parser/dump.cpp parser/parser_test.cpp parser/pattern_test.cpp parser/random_script.cpp
  USES lb_parser)
lb_unit_test(shell SOURCES shell/placement_test.cpp shell/variables_test.cpp USES lb_shell)
