# Flags go to the resolver as texts, and those that it changes come back as edits.

function(_archresolve_add_text scope name owner value)
    if(NOT value STREQUAL "")
        string(APPEND query "[texts]\nscope=${scope}\nname=${name}\nowner=${owner}\n")
        _archresolve_add_field(value "${value}")
        set(query "${query}[]\n" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_describe_flags)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
    foreach(
        name
        IN
        ITEMS C_FLAGS CXX_FLAGS CUDA_FLAGS HIP_FLAGS C_FLAGS_${config} CXX_FLAGS_${config}
    )
        _archresolve_add_text(CACHE CMAKE_${name} "" "$CACHE{CMAKE_${name}}")
        _archresolve_add_text(CURRENT CMAKE_${name} "" "${CMAKE_${name}}")
    endforeach()
    _archresolve_add_field(config "${CMAKE_BUILD_TYPE}")
    get_property(users GLOBAL PROPERTY _ArchResolve_USERS_FLAGS)
    get_property(knows_users GLOBAL PROPERTY _ArchResolve_USERS_FLAGS SET)
    _archresolve_add_field(users_flags "${users}")
    _archresolve_add_field(knows_users_flags "${knows_users}")
    _archresolve_add_field(flags_before "${_ArchResolve_FLAGS_BEFORE}")
    _archresolve_add_field(flags_after "${_ArchResolve_FLAGS_AFTER}")
    set(query "${query}" PARENT_SCOPE)
endfunction()

# A macro, since an edit of the CURRENT scope is for the caller of the function that uses it.
macro(_archresolve_apply_edits)
    foreach(edit IN LISTS reply_edits)
        if(${edit}_scope STREQUAL "CURRENT")
            set(${${edit}_name} "${${edit}_value}" PARENT_SCOPE)
        else()
            _archresolve_apply_edit(
                ${${edit}_scope}
                ${${edit}_name}
                "${${edit}_owner}"
                "${${edit}_source}"
                "${${edit}_value}"
            )
        endif()
    endforeach()
endmacro()

function(
    _archresolve_apply_edit
    scope
    name
    owner
    source
    value
)
    if(scope STREQUAL "TARGET")
        set_property(TARGET "${owner}" PROPERTY ${name} "${value}")
    elseif(scope STREQUAL "SOURCE")
        set_property(SOURCE "${source}" DIRECTORY "${owner}" PROPERTY ${name} "${value}")
    elseif(scope STREQUAL "CURRENT_OPTIONS")
        set_property(DIRECTORY PROPERTY ${name} "${value}")
    elseif(scope STREQUAL "FILE")
        file(WRITE "${source}" "${value}")
    else()
        # A finished directory's variables can only be changed as the generator reads them.
        set_property(DIRECTORY "${owner}" PROPERTY _ArchResolve_EDITED_${name} "${value}")
        get_property(is_watched GLOBAL PROPERTY _ArchResolve_WATCHING_${name})
        if(NOT is_watched)
            set_property(GLOBAL PROPERTY _ArchResolve_WATCHING_${name} TRUE)
            variable_watch(${name} _archresolve_on_edited_variable)
        endif()
    endif()
endfunction()

function(_archresolve_on_edited_variable name)
    get_property(is_edited DIRECTORY PROPERTY _ArchResolve_EDITED_${name} SET)
    if(is_edited)
        get_property(value DIRECTORY PROPERTY _ArchResolve_EDITED_${name})
        set(${name} "${value}" PARENT_SCOPE)
    endif()
endfunction()
