# Run by `cmake --install`, since only then is the prefix known.
cmake_path(ABSOLUTE_PATH bin BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
foreach(daemon lbnet lblim lbtim lbrm lbsm)
  if(daemon STREQUAL lbrm)
    string(CONCAT settings "# Tasks outlive a restart, and one that runs out of memory stops no other.\n"
                           "KillMode=process\nOOMPolicy=continue\nTasksMax=infinity")
  else()
    set(settings "NoNewPrivileges=yes\nProtectSystem=full")
  endif()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/daemon.service.in ${drafts}/${daemon}.service @ONLY)
  file(INSTALL ${drafts}/${daemon}.service DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/systemd/system
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endforeach()
