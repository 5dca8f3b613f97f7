lb_part(remote EXCEPT lbrun liblb USES lb_base lb_planner)

add_executable(lbrun lbrun/main.cpp)
target_link_libraries(lbrun PRIVATE lb_remote)
# It starts once for every command, and the shared library would double that time.
target_link_options(lbrun PRIVATE -static-libstdc++ -static-libgcc)
