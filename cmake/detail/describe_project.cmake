# The finished project as records of a query. Each target is visited once, and no link is followed.

# Sets `out` to every directory of the build tree. SUBDIRECTORIES alone names a source directory
# that was added twice only by its first use, so those that have targets also note themselves.
function(_archresolve_directories out)
    get_property(noted GLOBAL PROPERTY _ArchResolve_DIRECTORIES)
    set(pending "${CMAKE_BINARY_DIR}" ${noted})
    set(found "")
    while(NOT pending STREQUAL "")
        list(POP_FRONT pending directory)
        get_directory_property(directory DIRECTORY "${directory}" BINARY_DIR)
        get_directory_property(is_found DIRECTORY "${directory}" _ArchResolve_FOUND)
        if(NOT is_found)
            set_property(DIRECTORY "${directory}" PROPERTY _ArchResolve_FOUND TRUE)
            list(APPEND found "${directory}")
            get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
            list(APPEND pending ${children})
        endif()
    endwhile()
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

# CMake reads CMAKE_FOLDER for each new target, and also for its own as it generates.
function(_archresolve_on_new_target)
    get_property(is_noted DIRECTORY PROPERTY _ArchResolve_NOTED)
    get_property(is_finished GLOBAL PROPERTY _ArchResolve_FINISHED)
    if(NOT is_noted AND NOT is_finished)
        set_property(DIRECTORY PROPERTY _ArchResolve_NOTED TRUE)
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
        if(
            COMMAND _archresolve_end_of_directory
            AND NOT CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_BINARY_DIR
        )
            cmake_language(DEFER CALL _archresolve_end_of_directory)
        endif()
    endif()
endfunction()

# Adds the records to `query`, and sets `out_compiled` to the targets that compile sources. Records
# gather in a property, which grows in place, with `eol` for the line ends that values cannot have.
function(_archresolve_describe_project directories out_compiled)
    string(ASCII 30 eol)
    get_property(called_languages GLOBAL PROPERTY _ArchResolve_CALLED_LANGUAGES)
    list(REMOVE_DUPLICATES called_languages)
    _archresolve_gpu_languages(languages)
    set(gpu_languages "") # those that are enabled
    foreach(language IN LISTS languages)
        if(CMAKE_${language}_COMPILER_LOADED)
            _archresolve_gpu_traits(${language})
            set(ending_${language} "${source_ending}")
            list(APPEND gpu_languages ${language})
        endif()
    endforeach()
    foreach(directory IN LISTS directories)
        get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
        _archresolve_describe_directory("${directory}" "${targets}")
        get_directory_property(source_dir DIRECTORY "${directory}" SOURCE_DIR)
        foreach(target IN LISTS targets)
            _archresolve_describe_target(${target})
        endforeach()
    endforeach()
    _archresolve_describe_linked_targets()
    # A source that a library passes on has its properties from each directory that compiles it.
    get_property(passed_on GLOBAL PROPERTY _ArchResolve_PASSED_ON)
    if(passed_on)
        foreach(directory IN LISTS directories)
            _archresolve_describe_sources("${passed_on}")
        endforeach()
    endif()
    get_property(records GLOBAL PROPERTY _ArchResolve_RECORDS)
    string(REGEX REPLACE "[\r\n]" " " records "${records}")
    string(REPLACE "${eol}" "\n" records "${records}")
    set(query "${query}${records}[]\n" PARENT_SCOPE)
    get_property(compiled GLOBAL PROPERTY _ArchResolve_COMPILED)
    set(${out_compiled} "${compiled}" PARENT_SCOPE)
endfunction()

function(_archresolve_record kind)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "") # keeps a ; within a field
    list(JOIN arg_UNPARSED_ARGUMENTS "${eol}" fields)
    set_property(
        GLOBAL
        APPEND_STRING
        PROPERTY _ArchResolve_RECORDS "[${kind}]${eol}${fields}${eol}"
    )
endfunction()

function(
    _archresolve_record_flags
    scope
    name
    owner
    source
    value
)
    set(text "[flags]${eol}scope=${scope}${eol}name=${name}${eol}owner=${owner}${eol}")
    string(APPEND text "source=${source}${eol}value=${value}${eol}")
    set_property(GLOBAL APPEND_STRING PROPERTY _ArchResolve_RECORDS "${text}")
endfunction()

function(_archresolve_describe_directory directory targets)
    get_directory_property(parent DIRECTORY "${directory}" PARENT_DIRECTORY)
    if(parent)
        get_directory_property(parent DIRECTORY "${parent}" BINARY_DIR)
    endif()
    get_directory_property(is_excluded DIRECTORY "${directory}" EXCLUDE_FROM_ALL)
    get_directory_property(cpu_call DIRECTORY "${directory}" DEFINITION _ArchResolve_CPU_DIRECTORY)
    get_directory_property(
        version
        DIRECTORY "${directory}"
        DEFINITION CMAKE_MINIMUM_REQUIRED_VERSION
    )
    set(seeds_a_default FALSE)
    if(version VERSION_GREATER_EQUAL 3.18)
        set(seeds_a_default TRUE)
    endif()
    _archresolve_record(
        directories
        "path=${directory}"
        "parent=${parent}"
        "is_excluded=${is_excluded}"
        "has_cpu_call=${cpu_call}"
        "seeds_a_default=${seeds_a_default}"
    )
    get_directory_property(flags DIRECTORY "${directory}" _ArchResolve_DEFINITIONS)
    _archresolve_record_flags(DEFINITIONS flags "${directory}" "" "${flags}")
    if(targets STREQUAL "")
        return()
    endif()
    string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configs)
    list(TRANSFORM configs PREPEND _)
    list(REMOVE_ITEM configs _)
    set(languages C CXX ${gpu_languages})
    if(CMAKE_ASM_COMPILER_LOADED)
        list(APPEND languages ASM)
    endif()
    foreach(language IN LISTS languages)
        get_directory_property(
            flags
            DIRECTORY "${directory}"
            DEFINITION CMAKE_${language}_COMPILER_ARG1
        )
        _archresolve_record_flags(COMPILER ${language} "${directory}" "" "${flags}")
        foreach(config IN ITEMS "" ${configs})
            set(name CMAKE_${language}_FLAGS${config})
            get_directory_property(flags DIRECTORY "${directory}" DEFINITION ${name})
            _archresolve_record_flags(DIRECTORY ${name} "${directory}" "" "${flags}")
        endforeach()
    endforeach()
endfunction()

function(_archresolve_describe_target target)
    get_property(is_variant TARGET ${target} PROPERTY _ArchResolve_IS_VARIANT)
    if(is_variant) # its flags are beyond the level on purpose
        return()
    endif()
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(exclusion TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
    get_property(needs TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    set(fields "directory=${directory}${eol}type=${type}${eol}exclusion=${exclusion}${eol}")
    if(type STREQUAL "UTILITY")
        _archresolve_is_external_build(${target} is_external)
        string(APPEND fields "is_external=${is_external}${eol}")
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_COMPILED ${target})
        get_property(listed TARGET ${target} PROPERTY SOURCES)
        string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" objects "${listed}")
        string(REPLACE "TARGET_OBJECTS:" ";" objects "${objects}")
        string(APPEND fields "objects=${objects}${eol}")
        _archresolve_describe_sources("${listed}")
        get_property(mirrors TARGET ${target} PROPERTY _ArchResolve_MIRRORS)
        if(gpu_languages OR called_languages)
            _archresolve_describe_kernels(${target} "${mirrors}" more)
            string(APPEND fields "${more}")
        endif()
        get_property(links TARGET ${target} PROPERTY LINK_LIBRARIES)
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_LINKED "${links}")
        get_property(folders TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
        get_property(has_header TARGET ${target} PROPERTY PRECOMPILE_HEADERS SET)
        get_property(is_unity TARGET ${target} PROPERTY UNITY_BUILD)
        string(
            APPEND fields
            "sources=${sources}${eol}links=${links}${eol}"
            "mirrors=${mirrors}${eol}"
            "has_precompiled_header=${has_header}${eol}is_unity_build=${is_unity}${eol}"
        )
        foreach(name IN ITEMS COMPILE_FLAGS COMPILE_OPTIONS)
            get_property(value TARGET ${target} PROPERTY ${name})
            if(NOT "${value}" STREQUAL "")
                _archresolve_record_flags(TARGET ${name} ${target} "" "${value}")
            endif()
        endforeach()
    endif()
    _archresolve_describe_interface(${target} TARGET "${fields}needs=${needs}${eol}" "${folders}")
endfunction()

# Sets `out` to the target's fields for each GPU language, and records its lists.
function(_archresolve_describe_kernels target mirrors out)
    set(fields "")
    if(NOT mirrors)
        foreach(language IN LISTS called_languages)
            _archresolve_settle_target(${language} ${target} "${kernels_${language}}" settled)
            string(APPEND fields "${settled}")
        endforeach()
    endif()
    set(names LINK_FLAGS LINK_OPTIONS INTERFACE_LINK_OPTIONS)
    foreach(language IN LISTS gpu_languages)
        list(APPEND names ${language}_ARCHITECTURES)
        cmake_language(CALL _archresolve_${language}_implied_flags ${target} implied)
        string(APPEND fields "kernels.${language}=${kernels_${language}}${eol}")
        string(APPEND fields "implied_flags.${language}=${implied}${eol}")
    endforeach()
    foreach(name IN LISTS names)
        get_property(value TARGET ${target} PROPERTY ${name})
        if(NOT "${value}" STREQUAL "")
            _archresolve_record_flags(TARGET ${name} ${target} "" "${value}")
        endif()
    endforeach()
    set(${out} "${fields}" PARENT_SCOPE)
endfunction()

# Writes the target's record: `fields`, and what it passes on to those that link it.
function(_archresolve_describe_interface target scope fields folders)
    get_property(options TARGET ${target} PROPERTY INTERFACE_COMPILE_OPTIONS)
    if(NOT "${options}" STREQUAL "")
        _archresolve_record_flags(${scope} INTERFACE_COMPILE_OPTIONS ${target} "" "${options}")
    endif()
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_SOURCES)
    if(passed_on)
        _archresolve_files_in("${passed_on}" passed_on)
        set_property(GLOBAL APPEND PROPERTY _ArchResolve_PASSED_ON ${passed_on})
        string(APPEND fields "interface_sources=${passed_on}${eol}")
    endif()
    get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    get_property(more TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    set_property(GLOBAL APPEND PROPERTY _ArchResolve_LINKED "${links}")
    set(text "[targets]${eol}name=${target}${eol}${fields}interface_links=${links}${eol}")
    set_property(
        GLOBAL
        APPEND_STRING
        PROPERTY _ArchResolve_RECORDS "${text}include_dirs=${folders};${more}${eol}"
    )
endfunction()

# Aliases and imported targets are in no directory's list, so they are found by being linked.
function(_archresolve_describe_linked_targets)
    get_property(names GLOBAL PROPERTY _ArchResolve_LINKED)
    while(NOT "${names}" STREQUAL "")
        set_property(GLOBAL PROPERTY _ArchResolve_LINKED "")
        list(REMOVE_DUPLICATES names)
        string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${names}")
        foreach(name IN LISTS names)
            if(TARGET ${name} AND NOT DEFINED seen_${name})
                set(seen_${name} TRUE)
                get_property(real TARGET ${name} PROPERTY ALIASED_TARGET)
                get_property(is_imported TARGET ${name} PROPERTY IMPORTED)
                if(real)
                    _archresolve_record(targets "name=${name}" "interface_links=${real}")
                    set_property(GLOBAL APPEND PROPERTY _ArchResolve_LINKED ${real})
                elseif(is_imported)
                    _archresolve_describe_interface(${name} TARGET "" "")
                endif()
            endif()
        endforeach()
        get_property(names GLOBAL PROPERTY _ArchResolve_LINKED)
    endwhile()
endfunction()

# An ExternalProject may do no more than download.
function(_archresolve_is_external_build target out)
    get_property(is_external TARGET ${target} PROPERTY _EP_IS_EXTERNAL_PROJECT)
    get_property(has_command TARGET ${target} PROPERTY _EP_BUILD_COMMAND SET)
    get_property(command TARGET ${target} PROPERTY _EP_BUILD_COMMAND)
    if(has_command AND "${command}" STREQUAL "")
        set(is_external FALSE)
    endif()
    set(${out} "${is_external}" PARENT_SCOPE)
endfunction()
