/* Puts the code that every start and every fork runs side by side. Spread over the program, it costs
 * a page fault for each 64 KiB that it touches, which is most of what the shell adds to a start.
 * A name that no longer matches only loses its gain. `perf record -e page-faults` shows the rest. */
SECTIONS {
  .text.first : {
    *(.text.startup .text.startup.*)
    *(.text.*5shell*3runE* .text.*read_command_line* .text.*read_set_options* .text.*open_source*)
    *(.text.*set_initial_variables* .text.*set_default* .text.*run_startup_files*)
    *(.text.*import_functions* .text.*follow_first_line* .text.*split_words* .text.*base_name*)
    *(.text.*10LineReader5share* .text.*forget_ahead* .text.*SignalBlock* .text.*system_set*)
    *(.text.*make_pool_balancer* .text.*variables_for* .text.*names_working_directory*)
    *(.text.*same_file* .text.*status_of* .text.*require_writable* .text.*5Shell6assign*)
    *(.text.*5shell11SymbolTable* .text.*5shell9Variables* .text.*5shell8Variable[aD]*)
    *(.text.*5shell5Traps* .text.*5shell8Terminal* .text.*5shell6Fields* .text.*5shell4Pool*)
    *(.text.*StringSource* .text.*EchoingSource* .text.*10FileSource* .text.*6parser6Cursor*)
    *(.text.*next_command* .text.*5Lexer4scan* .text.*6parser4Tree* .text.*6parser4Word9bare*)
    *(.text.*name_length* .text.*classify_word* .text.*as_assignment* .text.*6parser7analyse*)
    *(.text.*finish_argument* .text.*add_command_word* .text.*take_redirection_operator*)
    *(.text.*11TreeBuilder4takeE* .text.*11TreeBuilder9is_before*)
    *(.text.*run_source* .text.*5shell7execute* .text.*8conclude* .text.*run_simple_command*)
    *(.text.*expand_fields* .text.*run_named* .text.*run_builtin* .text.*7succeed*)
    *(.text.*exit_shell* .text.*run_exit_trap* .text.*execute_and_exit* .text.*run_compound*)
    *(.text.*fork_into* .text.*become_subshell* .text.*run_subshell* .text.*pending_signal*)
    *(.text.*start_job* .text.*5Stage3run* .text.*move_descriptor* .text.*run_in_full*)
    *(.text.*12Redirections* .text.*11Descriptors* .text.*10LineReader6forked* .text.*5shell8JobTable*)
    *(.text.*run_list* .text.*run_and_or* .text.*12OptionReader* .text.*builtin_cd* .text.*9canonical*)
    *(.text.*run_external* .text.*replace_process* .text.*5shell7Program* .text.*5shell6Output*)
    *(.text.*Descriptors5Saved* .text._ZSt5erase* .text.*require_stack* .text.*run_condition*)
    *(.text._Znwm .text._ZdlPv* .text.*set_new_handler* .text.*_Function_handler*main*)
    *(.text._ZNSt7__cxx1112basic_stringIc* .text._ZNKSt7__cxx1112basic_stringIc*)
    *(.text._ZNKSt17basic_string_viewIc* .text._ZSteqIc* .text._ZStplIc* .text.*steady_clock*)
    *(.text._ZNKSt6vectorINSt7__cxx1112basic_string* .text._ZNSt12_Vector_base* .text.*_Sp_counted_base*)
    *(.text._ZNSt10unique_ptr* .text._ZNSt14_Function_base* .text._ZNSt6vector*HereDocument*)
    *(.text.*open_simple_command* .text.*substitute_aliases* .text.*pegtl*pipeline*)
    *crt1.o(.text) *crtbegin.o(.text)
  }
} INSERT BEFORE .text;
