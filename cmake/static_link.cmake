# Links the target dowser as one static program. Loading shared libraries would take longer than all
# the rest of start-up.

# Without the frame table, the first exception would sort all frames.
target_link_options(dowser PRIVATE -static LINKER:--gc-sections,--eh-frame-hdr)

# The kernel maps 64 KB around each function that runs, so a server's functions are kept together.
# scripts/hot-code lists them, with the help of the map.
set(hot_code ${PROJECT_SOURCE_DIR}/cmake/hot_code.ld)
target_link_options(dowser PRIVATE -T${hot_code} LINKER:-Map=dowser.map)
set_property(TARGET dowser APPEND PROPERTY LINK_DEPENDS ${hot_code})
