include tools/cc/local.mk
include tools/hostcode/local.mk
include tools/import/local.mk
include tools/info/local.mk
