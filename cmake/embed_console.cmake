# Run by console.cmake: writes the console's files, from SOURCE and BUNDLE, into BUNDLE/assets.cc.

file(READ ${SOURCE}/src/index.html PAGE)
file(READ ${SOURCE}/src/icon.svg ICON)
file(READ ${BUNDLE}/console.js SCRIPT)
file(READ ${BUNDLE}/console.css STYLE)
configure_file(${SOURCE}/assets.cc.in ${BUNDLE}/assets.cc @ONLY)
file(TOUCH ${BUNDLE}/assets.cc)
