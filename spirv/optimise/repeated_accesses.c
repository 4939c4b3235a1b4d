/* `c[i] += a[k] * b[k]` loads and stores in every round, since LLVM could not know that the arrays are distinct. In the
   unrolled loop of a launch that does know, a load takes the value that is at hand, and only the last store matters. */
#include "spirv/analysis/wide.h"
#include "spirv/optimise/aliases.h"
#include "spirv/optimise/optimise.h"

enum { MOST_PLACES = 64 };

/* An address whose contents are known, in the block at hand. */
typedef struct {
    const ir_value *address;
    ir_value *contents;
    ir_value *unseen_store; /* that put them there, if nothing may have read them since */
} place;

typedef struct {
    const ir_kernel *kernel;
    const ir_sources *sources;
    place places[MOST_PLACES];
    unsigned count;
} memory;

static bool may_overlap(const memory *m, const place *known, const ir_value *address, ir_type type)
{
    ir_address x = ir_split_address(known->address), y = ir_split_address(address);
    uint64_t distance = (uint64_t)y.offset - (uint64_t)x.offset;
    if (x.base == y.base)
        return distance < ir_type_bytes(known->contents->type) || -distance < ir_type_bytes(type);
    if (address->type != known->address->type)
        return address->type == IR_GENERIC_PTR || known->address->type == IR_GENERIC_PTR;
    return !ir_are_distinct(m->kernel, m->sources[known->address->id], m->sources[address->id]);
}

static bool is_at(const place *known, const ir_value *address, ir_type type)
{
    return known->address == address && known->contents->type == type;
}

static void remember(memory *m, place known)
{
    if (m->count < MOST_PLACES)
        m->places[m->count++] = known;
}

static bool visit_load(memory *m, ir_value *load)
{
    const ir_value *address = load->operands[0];
    for (place *known = m->places; known < m->places + m->count; known++)
        if (is_at(known, address, load->type)) {
            ir_replace(load, known->contents);
            return true;
        }
    for (place *known = m->places; known < m->places + m->count; known++)
        if (may_overlap(m, known, address, load->type))
            known->unseen_store = NULL;
    remember(m, (place){address, load, NULL});
    return false;
}

static bool visit_store(memory *m, ir_value *store)
{
    const ir_value *address = store->operands[0];
    ir_value *contents = store->operands[1];
    bool changed = false;
    unsigned kept = 0;
    for (const place *known = m->places; known < m->places + m->count; known++) {
        if (is_at(known, address, contents->type) && known->unseen_store) {
            ir_remove(known->unseen_store);
            changed = true;
        }
        if (!may_overlap(m, known, address, contents->type))
            m->places[kept++] = *known;
    }
    m->count = kept;
    remember(m, (place){address, contents, store});
    return changed;
}

bool ir_remove_repeated_accesses(ir_kernel *kernel)
{
    memory m = {.kernel = kernel, .sources = ir_find_sources(kernel)};
    bool changed = false;
    IR_EACH_BLOCK (block, kernel) {
        m.count = 0;
        IR_EACH_INSTRUCTION (value, block) {
            if (value->op == IR_LOAD && !value->flags)
                changed |= visit_load(&m, value);
            else if (value->op == IR_STORE && !value->flags)
                changed |= visit_store(&m, value);
            else if (ir_may_see_stores(value))
                m.count = 0;
        }
    }
    if (changed)
        ir_tidy(kernel);
    return changed;
}
