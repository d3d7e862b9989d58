file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(npuscope_widgets STATIC ${sources})
compile_by_folder(npuscope_widgets COLD attached charts comparing memory pages ranks state style tables trees
    HEADERS <QtWidgets> <QtConcurrentRun>)
set_target_properties(npuscope_widgets PROPERTIES AUTOMOC ON)
target_include_directories(npuscope_widgets PUBLIC .)
target_link_libraries(npuscope_widgets
    PUBLIC npuscope_model Qt6::Widgets Qt6::Concurrent Qt6::PrintSupport
    PRIVATE QCustomPlotQt6::QCustomPlotQt6)
# Its pixel loops are vectorized only at this level.
set_source_files_properties(timeline/pixel_columns.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
