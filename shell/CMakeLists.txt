# Loading a shared library costs more than all the rest of the shell's start, so only libc is one.
find_library(READLINE_ARCHIVE libreadline.a REQUIRED)
find_library(TINFO_ARCHIVE libtinfo.a REQUIRED)

lb_part(shell EXCEPT balance USES lb_base lb_parser PRIVATE ${READLINE_ARCHIVE} ${TINFO_ARCHIVE})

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
