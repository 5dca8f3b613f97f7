find_package(Catch2 2.13 REQUIRED)

add_library(catch_main STATIC catch_main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_definitions(catch_main PUBLIC CATCH_CONFIG_FAST_COMPILE)
# Test code gains nothing from optimisation, and compiles several times faster without it.
target_compile_options(catch_main PUBLIC -O0)

# lb_unit_test(FOLDER target...)
function(lb_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE catch_main ${ARGN})
  add_test(NAME unit.${name} COMMAND ${name}_test)
endfunction()

lb_unit_test(daemons lb_daemons_lblim lb_daemons_sim)
lb_unit_test(lbc lb_daemons_lbc)
lb_unit_test(parser lb_parser)
lb_unit_test(planner lb_planner)
lb_unit_test(remote lb_remote)
lb_unit_test(shell lb_shell)
