include_HEADERS = %D%/scythe.h
pkginclude_HEADERS = %D%/scythe/cuda_module.h %D%/scythe/device.h %D%/scythe/kernel.h %D%/scythe/module.h
public_headers = $(include_HEADERS) $(pkginclude_HEADERS)
