# Flags go to the resolver with their locations, and those that it changes come back as edits.

function(
    _archresolve_add_flags
    field
    scope
    name
    owner
    value
)
    if(NOT value STREQUAL "")
        string(APPEND query "[${field}]\nscope=${scope}\nname=${name}\nowner=${owner}\n")
        _archresolve_add_field(value "${value}")
        set(query "${query}[]\n" PARENT_SCOPE)
    endif()
endfunction()

function(_archresolve_describe_flags)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
    _archresolve_gpu_languages(names)
    list(TRANSFORM names APPEND _FLAGS)
    foreach(
        name
        IN
        ITEMS C_FLAGS CXX_FLAGS ${names} C_FLAGS_${config} CXX_FLAGS_${config}
    )
        set(name CMAKE_${name})
        _archresolve_add_flags(context.flags.variables CACHE ${name} "" "$CACHE{${name}}")
        _archresolve_add_flags(context.flags.variables CURRENT ${name} "" "${${name}}")
    endforeach()
    get_property(users GLOBAL PROPERTY _ArchResolve_USERS_FLAGS)
    get_property(knows_users GLOBAL PROPERTY _ArchResolve_USERS_FLAGS SET)
    _archresolve_add_field(context.flags.config "${CMAKE_BUILD_TYPE}")
    _archresolve_add_field(context.flags.users "${users}")
    _archresolve_add_field(context.flags.knows_users "${knows_users}")
    _archresolve_add_field(context.flags.users_before "${_ArchResolve_FLAGS_BEFORE}")
    _archresolve_add_field(context.flags.cached_after "${_ArchResolve_FLAGS_AFTER}")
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
