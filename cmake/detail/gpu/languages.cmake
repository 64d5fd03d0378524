# The one list of GPU languages. detail/NAME/language.cmake defines these for each:
#
#   _archresolve_NAME_traits()                   a macro that sets the variables below
#   _archresolve_NAME_describe()                 adds its compiler to `query`
#   _archresolve_NAME_implied_flags(target out)  the flags that a target's properties stand for
#   _archresolve_NAME_announce(answer)           a macro that passes on the answer's compiler
#
#   vendor                 its name in the resolver, and that of its setting
#   source_ending          a regular expression
#   cmakes_default         one for the lists that CMake caches when nobody has named any
#   other_list_variables   those by which a user may also name a list,
#   other_list_words       if their value matches this
#   environment_variable   the one from which CMake takes a list, if there is one
#   needs_toolkit          whether enabling the language is sure to fail if we find no compiler
#   is_for_other_maker     whether this build compiles the language for another maker's GPUs
macro(_archresolve_gpu_languages out)
    set(${out} CUDA HIP)
endmacro()

# Also sets `list_variable`.
macro(_archresolve_gpu_traits language)
    set(list_variable CMAKE_${language}_ARCHITECTURES)
    cmake_language(CALL _archresolve_${language}_traits)
endmacro()

# Includes NAME in each language's folder below that one.
function(_archresolve_include_for_each_language folder name)
    _archresolve_gpu_languages(languages)
    string(TOLOWER "${languages}" languages)
    foreach(language IN LISTS languages)
        include("${folder}/${language}/${name}")
    endforeach()
endfunction()

_archresolve_include_for_each_language("${CMAKE_CURRENT_LIST_DIR}/.." language.cmake)
