#include "scythe/device.h"
#include "scythe/kernel.h"
