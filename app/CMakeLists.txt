# Everything but the window builds without Qt, for training servers.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp cli/commands/*.cpp demo/*.cpp export/*.cpp sql/*.cpp workspace/*.cpp)
add_library(npuscope_cli STATIC ${sources})
compile_by_folder(npuscope_cli COLD cli demo export workspace)
# The parser's templates take most of their time, so the commands share a unit with it.
file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.cpp)
set_source_files_properties(${commands} PROPERTIES UNITY_GROUP cli)
target_include_directories(npuscope_cli PUBLIC .)
target_link_libraries(npuscope_cli PUBLIC npuscope_importers PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::xlsxwriter SQLite::SQLite3)

if(NPUSCOPE_GUI)
    file(GLOB sources CONFIGURE_DEPENDS window/*.cpp window/*.h)
    add_library(npuscope_window STATIC ${sources})
    compile_by_folder(npuscope_window COLD window HEADERS_OF npuscope_widgets)
    set_target_properties(npuscope_window PROPERTIES AUTOMOC ON)
    target_link_libraries(npuscope_window PUBLIC npuscope_cli npuscope_widgets)
    qt_add_translations(npuscope_window TS_FILES ${PROJECT_SOURCE_DIR}/resources/translations/npuscope_zh_CN.ts
        LRELEASE_OPTIONS -silent)
endif()

function(add_program name)
    add_executable(${name} ${ARGN} main.cpp ${program_resources})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE npuscope_cli)
    install(TARGETS ${name})
endfunction()

function(link_window name)
    target_link_libraries(${name} PRIVATE npuscope_window)
    target_compile_definitions(${name} PRIVATE NPUSCOPE_GUI)
    if(WIN32)
        qt_import_plugins(${name} INCLUDE Qt6::QOffscreenIntegrationPlugin)
    endif()
endfunction()

add_program(npuscope)
if(NPUSCOPE_GUI)
    # On Windows, WIN32 marks a program for which no console opens.
    add_program(npuscope-window WIN32)
    link_window(npuscope-window)
    if(WIN32)
        link_window(npuscope)
    else()
        # Loading Qt takes longer than most commands do, and a compute node often lacks the libraries that it needs.
        target_sources(npuscope PRIVATE window_beside.cpp)
        target_compile_definitions(npuscope PRIVATE NPUSCOPE_WINDOW_BESIDE)
        add_dependencies(npuscope npuscope-window)
    endif()
endif()

add_executable(portable_launcher EXCLUDE_FROM_ALL portable/launcher.cpp)
target_link_options(portable_launcher PRIVATE -static)
