include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

lb_part(remote/liblb USES lb_remote)
target_compile_definitions(lb_remote_liblb PRIVATE LB_BIN_FROM_LIB="${bin_from_lib}")
set_target_properties(lb_remote_liblb PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(lb SHARED lb.h)
target_link_libraries(lb PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,lb_remote_liblb>)
target_include_directories(lb INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A C program should not have to load the C++ library for it.
target_link_options(lb PRIVATE -static-libstdc++
                    -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(lb PROPERTIES
  LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER lb.h
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(lb lbrun lbsh)

configure_file(liblb.pc.in liblb.pc @ONLY)
write_basic_package_version_file(liblb-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS lb EXPORT liblb)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/liblb.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(EXPORT liblb NAMESPACE liblb:: FILE liblb-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/liblb)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/liblb-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/liblb)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples/liblb)
