# A project's default list may say more of a chip than ours does, as gfx90a:xnack+ does. Where it
# may, ours is held back until the project has set its default, and then takes the place of that.

function(_archresolve_await_default variable)
    set_property(GLOBAL PROPERTY _ArchResolve_AWAITING_${variable} TRUE)
    variable_watch(${variable} _archresolve_on_default)
endfunction()

# As the language is enabled. A default in the cache shows only when it is read.
function(_archresolve_stop_awaiting_default variable)
    set(unused "${${variable}}")
    set_property(GLOBAL PROPERTY _ArchResolve_AWAITING_${variable} FALSE)
endfunction()

function(
    _archresolve_on_default
    variable
    access
    value
    file
    stack
)
    if(access MATCHES "^UNKNOWN_")
        _archresolve_is_in_projects_file("${stack}" is_projects)
        if(is_projects)
            set_property(GLOBAL PROPERTY _ArchResolve_TESTED_${variable} TRUE)
        endif()
        return()
    elseif(value STREQUAL "")
        return()
    endif()
    get_property(is_awaited GLOBAL PROPERTY _ArchResolve_AWAITING_${variable})
    if(is_awaited)
        set_property(GLOBAL PROPERTY _ArchResolve_AWAITING_${variable} FALSE)
        # Any other value would have overwritten ours, and so is the project's own choice.
        get_property(was_tested GLOBAL PROPERTY _ArchResolve_TESTED_${variable})
        if(was_tested OR value STREQUAL "$CACHE{${variable}}")
            _archresolve_resolve_default(${variable} "${value}")
        endif()
    endif()
    get_property(in_its_place GLOBAL PROPERTY "_ArchResolve_DEFAULT_${variable}_${value}")
    if(in_its_place)
        set_property(GLOBAL PROPERTY _ArchResolve_REPLACED_${variable} "${value}")
        set(${variable} "${in_its_place}" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_resolve_default variable default)
    _archresolve_language_of_list(${variable} language)
    set(query "")
    _archresolve_add_field(language ${language})
    _archresolve_add_field(default "${default}")
    _archresolve_run_resolver(default_list)
    _archresolve_report()
    set_property(
        GLOBAL
        PROPERTY "_ArchResolve_DEFAULT_${variable}_${default}" "${reply_architectures}"
    )
endfunction()
