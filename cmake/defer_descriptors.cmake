# Removes from protoc's SOURCES the objects that register each file's descriptors before main().
# Protobuf registers a file when its descriptors are first asked for, which spares most runs a
# sixth of their start-up.

foreach(source IN LISTS SOURCES)
  file(READ ${source} text)
  string(REGEX REPLACE "\n[^\n]*::AddDescriptorsRunner [^\n]*" "" text "${text}")
  file(WRITE ${source} "${text}")
endforeach()
