add_executable(faulty faulty.cpp)
target_compile_options(faulty PRIVATE -O0)
set_target_properties(faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

set(reports ${CMAKE_CURRENT_SOURCE_DIR}/reports ${LBSH_SANITIZER_REPORTS})
add_test(NAME sanitizers.prepare COMMAND ${reports} prepare $<TARGET_FILE:faulty>)
add_test(NAME sanitizers.reports COMMAND ${reports} check)
set_tests_properties(sanitizers.prepare PROPERTIES FIXTURES_SETUP sanitizers)
set_tests_properties(sanitizers.reports PROPERTIES FIXTURES_CLEANUP sanitizers)
