pkginclude_HEADERS += include/scythe/macros.h
