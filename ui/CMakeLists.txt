find_path(QWT_INCLUDE_DIR qwt_plot.h PATH_SUFFIXES qwt-qt6 qt6/qwt qwt REQUIRED) # its pkg-config file asks for Qt 5
find_library(QWT_LIBRARY NAMES qwt-qt6 qwt REQUIRED)

nonzero_sources(sources)
add_library(nonzero-ui STATIC ${sources})
set_target_properties(nonzero-ui PROPERTIES AUTOMOC ON)
target_include_directories(nonzero-ui SYSTEM PUBLIC ${QWT_INCLUDE_DIR})
target_link_libraries(nonzero-ui PUBLIC nonzero-core Qt6::Widgets Qt6::Svg qcustomplot ${QWT_LIBRARY})

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${resources}/*)
qt_add_resources(nonzero-ui resources PREFIX / BASE ${resources} FILES ${files})
