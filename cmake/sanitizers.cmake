# AddressSanitizer, UBSan and the standard library's own checks.
set(checks -fsanitize=address,undefined,float-cast-overflow)
add_compile_options(${checks} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${checks})

if(LBSH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  return()
endif()

# Nobody reads a daemon's or a forked child's standard error, so every program writes its reports
# to this folder, which the last test examines. GCC's two runtimes both do so only if they are static.
set(LBSH_SANITIZER_REPORTS ${PROJECT_BINARY_DIR}/sanitizer-reports)
add_library(sanitizer_options OBJECT ${PROJECT_SOURCE_DIR}/tests/sanitizers/options.cpp)
target_compile_definitions(sanitizer_options PRIVATE LBSH_REPORTS="${LBSH_SANITIZER_REPORTS}")
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
add_link_options($<${is_program}:-static-libasan> $<${is_program}:-static-libubsan>)
link_libraries($<BUILD_INTERFACE:$<${is_program}:$<TARGET_OBJECTS:sanitizer_options>>>)

# Whichever tests are chosen, they run between sanitizers.prepare and sanitizers.reports.
function(add_test keyword name)
  _add_test(${keyword} ${name} ${ARGN})
  if(NOT name MATCHES "^sanitizers")
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED sanitizers)
  endif()
endfunction()
