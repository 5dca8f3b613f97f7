lb_part(remote EXCEPT lbrun liblb USES lb_base lb_planner)
# liblb holds these too. With their symbols hidden, the code is as quick as a program's own.
set_target_properties(lb_base lb_planner lb_remote PROPERTIES
                      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
# Otherwise each stand-in and keeper, being forked, would bind the same symbols again.
target_compile_options(lb_remote PRIVATE -fno-plt)
target_compile_options(lb_base PRIVATE -fno-plt)

lb_part(remote/lbrun USES lb_remote)
add_executable(lbrun lbrun/main.cpp)
target_link_libraries(lbrun PRIVATE lb_remote_lbrun)
# It starts once for every command, and the shared library would double that time.
target_link_options(lbrun PRIVATE -static-libstdc++ -static-libgcc)

add_subdirectory(liblb)
