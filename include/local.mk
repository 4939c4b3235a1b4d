include_HEADERS = %D%/scythe.h
pkginclude_HEADERS = %D%/scythe/device.h %D%/scythe/kernel.h %D%/scythe/module.h
PUBLIC_HEADERS = $(include_HEADERS) $(pkginclude_HEADERS)
