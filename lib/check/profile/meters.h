/* The probes that fill a ledger. */
#ifndef PROFILE_METERS_H
#define PROFILE_METERS_H

#include "lib/check/profile/ledger.h"

typedef struct {
    account *kernel;
    uint64_t local_bytes; /* of the launch in progress */
} meter_panel;

/* Takes a lowered kernel, and may fail through its context. */
meter_panel *meters_install(ir_kernel *kernel, ledger *book);

#endif
