find_package(pegtl 3.2 REQUIRED)

lb_part(parser
  SOURCES arithmetic.cpp assignment_words.cpp braces.cpp bracket.cpp characters.cpp cursor.cpp
          escapes.cpp extended_pattern.cpp grammar.cpp here_document.cpp lexer.cpp parser.cpp
          pattern.cpp printer.cpp quote.cpp tree.cpp tree_builder.cpp tree_builder_extensions.cpp
          word_analysis.cpp word_builder.cpp word_grammar.cpp word_printer.cpp
  PRIVATE lb_base taocpp::pegtl)
set_target_properties(lb_parser PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${LBSH_LTO})
