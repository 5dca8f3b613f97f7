# lb_part(FOLDER SOURCES file... [USES target...] [PRIVATE target...])
#
# Makes the library lb_FOLDER (slashes become underscores). Its include path holds only a link to
# its own folder and to those of the parts that it USES, so an include that points the wrong way
# does not compile.
function(lb_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
  string(REPLACE "/" "_" name "lb_${folder}")
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
