find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(pool)

add_test(NAME spec
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/spec/run.py $<TARGET_FILE:lbsh>)
add_test(NAME terminal
  COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/terminal)
set_tests_properties(terminal PROPERTIES ENVIRONMENT LBSH=$<TARGET_FILE:lbsh>)

# Each further library would slow every start of these.
if(NOT LBSH_SANITIZE)
  add_test(NAME libraries COMMAND ${CMAKE_READELF} --dynamic $<TARGET_FILE:lbsh> $<TARGET_FILE:lbrun>)
  set_tests_properties(libraries PROPERTIES
    PASS_REGULAR_EXPRESSION "libc\\.so" FAIL_REGULAR_EXPRESSION "\\[lib([^c]|c[^.])")
endif()

add_executable(burn bench/pool/burn.cpp)
set_target_properties(burn PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

if(LBSH_SANITIZER_REPORTS)
  add_subdirectory(sanitizers)
endif()
