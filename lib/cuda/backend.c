#include "lib/backend.h"

static bool discover(device *const **devices, size_t *count, fault *why) { (void)devices, (void)count; return fault_set(why, SY_NO_DEVICE, "not built"); }
const backend cuda_backend = {.name = "cuda", .discover = discover};
