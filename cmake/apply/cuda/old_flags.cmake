# The flags without those that name an architecture older than the first of `accepted`.
function(_archresolve_without_old_architectures flags accepted out)
    string(REGEX MATCH "^[0-9]+" oldest "${accepted}")
    string(REGEX MATCHALL "(sm|compute)_[0-9]+" names "${flags}")
    foreach(name IN LISTS names)
        string(REGEX REPLACE "^[a-z]+_" "" number "${name}")
        if(number LESS oldest)
            set(option "-(gencode|-generate-code|arch|-gpu-architecture|code|-gpu-code)[= ]+")
            string(
                REGEX REPLACE "(^| )${option}[^ ]*${name}([^0-9 ][^ ]*)?( |$)"
                " "
                flags
                "${flags}"
            )
        endif()
    endforeach()
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()
