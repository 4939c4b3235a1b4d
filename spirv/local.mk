noinst_LTLIBRARIES += spirv/libspirv.la
spirv_libspirv_la_SOURCES =
nodist_spirv_libspirv_la_SOURCES =
spirv_libspirv_la_LIBADD = -lm

include spirv/ir/local.mk
include spirv/analysis/local.mk
include spirv/optimise/local.mk
include spirv/coarsen/local.mk
include spirv/lower/local.mk
include spirv/binary/local.mk
include spirv/ptx/local.mk
include spirv/opencl/local.mk
include spirv/bytecode/local.mk
include spirv/check/local.mk
