find_package(pegtl 3.2 REQUIRED)

lb_part(parser PRIVATE lb_base taocpp::pegtl)
set_target_properties(lb_parser PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${LBSH_LTO})
