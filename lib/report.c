#include "lib/report.h"

void report_print(const ir_kernel *kernel, const record_header *header, const void *records, FILE *out, FILE *err) { (void)kernel, (void)header, (void)records, (void)out, (void)err; }
void report_failure(const ir_kernel *kernel, const record_header *header, fault *why) { (void)header; fault_set(why, SY_KERNEL_FAULT, "%s failed", kernel->name); }
