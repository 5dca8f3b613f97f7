include(GNUInstallDirs)

install(FILES lbsh.target DESTINATION lib/systemd/system)
install(FILES logrotate.conf DESTINATION ${CMAKE_INSTALL_DATADIR}/lbsh)
install(CODE "set(bin ${CMAKE_INSTALL_BINDIR})
              set(drafts \"${CMAKE_CURRENT_BINARY_DIR}\")
              include(\"${CMAKE_CURRENT_SOURCE_DIR}/write_units.cmake\")")
