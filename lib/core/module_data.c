/* Places a module's variables on a device. */
#include "lib/core/errors.h"
#include "lib/core/module.h"
#include "lib/core/streams.h"

#include <stdlib.h>
#include <string.h>

struct module_data {
    device *owner;
    allocation memory;
    struct module_data *next;
};

static bool has_relocations(const ir_module *module)
{
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (module->variables.items[i]->relocations.count > 0)
            return true;
    return false;
}

/* Where `base` is only a handle the stored addresses mean nothing, but a kernel that would follow one is refused. */
static void lay_out(const ir_module *module, char *image, uintptr_t base)
{
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const ir_variable *variable = module->variables.items[i];
        if (variable->initial)
            memcpy(image + variable->offset, variable->initial, variable->size);
        for (uint32_t j = 0; j < variable->relocations.count; j++) {
            const ir_relocation *relocation = &variable->relocations.items[j];
            uint64_t address = base + relocation->target->offset + (uint64_t)relocation->addend;
            memcpy(image + variable->offset + relocation->offset, &address, sizeof address);
        }
    }
}

static bool upload(const ir_module *module, const struct module_data *data, fault *why)
{
    const backend *driver = data->owner->backend;
    char *image = calloc(1, data->memory.bytes);
    if (!image)
        return fault_no_memory(why);
    lay_out(module, image, (uintptr_t)data->memory.base);
    stream *on;
    bool is_uploaded = driver->create_stream(data->owner, false, &on, why);
    if (is_uploaded) {
        is_uploaded =
            driver->copy(on, (place){.allocation = &data->memory}, (place){.host = image}, data->memory.bytes, why) &&
            stream_finish(data->owner, on, why);
        driver->destroy_stream(on);
    }
    free(image);
    return is_uploaded;
}

const allocation *module_place_data(struct module *module, struct engine *engine, fault *why)
{
    device *owner = engine->device;
    for (struct module_data *data = module->data; data; data = data->next)
        if (data->owner == owner)
            return &data->memory;

    struct module_data *data = malloc(sizeof *data);
    if (!data) {
        fault_no_memory(why);
        return NULL;
    }
    size_t bytes = module->ir->data_size ? module->ir->data_size : 1;
    *data = (struct module_data){owner, {.bytes = bytes, .kind = MEMORY_DEVICE}, module->data};
    if (owner->backend->allocate(owner, &data->memory, has_relocations(module->ir), why)) {
        if (upload(module->ir, data, why)) {
            module->data = data;
            return &data->memory;
        }
        owner->backend->release(owner, &data->memory);
    }
    free(data);
    return NULL;
}

void module_free_data(struct module *module)
{
    for (struct module_data *data = module->data, *next; data; data = next) {
        next = data->next;
        data->owner->backend->release(data->owner, &data->memory);
        free(data);
    }
}
