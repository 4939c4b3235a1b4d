/* The types of a kernel's objects. */
#include "check/random/generate/generator.h"

const char *const scalar_names[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "bool"};

unsigned scalar_bits(scalar type)
{
    static const unsigned bits[] = {8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 1};
    return bits[type];
}

bool is_float(scalar type)
{
    return type >= F16 && type <= F64;
}

bool is_signed(scalar type)
{
    return scalar_names[type][0] == 'i';
}

scalar pick_integer(generator *g)
{
    static const scalar integers[] = {I8, U8, I16, U16, I32, I32, U32, U32, I64, U64};
    return PICK(g, integers);
}

scalar pick_float(generator *g)
{
    static const scalar floats[] = {F16, F32, F32, F32, F32, F64, F64};
    return PICK(g, floats);
}

static scalar pick_scalar(generator *g)
{
    return one_in(g, 5) ? pick_float(g) : one_in(g, 16) ? BOOL : pick_integer(g);
}

static shape *new_shape(generator *g, const char *name, const char *initialiser)
{
    shape *made = IR_NEW(g->context, shape, 1);
    *made = (shape){.name = name, .initialiser = initialiser, .can_be_input = true, .can_be_output = true};
    return made;
}

static void add_member(generator *g, shape *owner, const char *path, scalar type)
{
    IR_PUSH(g->context, owner->members, (member){path, type});
}

const shape *scalar_shape(generator *g, scalar type)
{
    shape *made = new_shape(g, scalar_names[type], is_float(type) ? "$n" : "$i");
    add_member(g, made, "", type);
    made->float_size = is_float(type) ? scalar_bits(type) / 8 : 0;
    made->can_be_input = made->can_be_output = type != BOOL;
    return made;
}

scalar scalar_of(const shape *of)
{
    return of->members.items[0].path[0] ? SCALAR_COUNT : of->members.items[0].type;
}

static const shape *vector_shape(generator *g)
{
    bool of_floats = one_in(g, 2), of_four = one_in(g, 2);
    shape *made = new_shape(g, FORMAT(g, "sy_%s%d", of_floats ? "float" : "int", of_four ? 4 : 2),
                            of_four ? "{$i, $i, $i, $i}" : "{$i, $i}");
    for (int i = 0; i < (of_four ? 4 : 2); i++)
        add_member(g, made, FORMAT(g, ".%c", "xyzw"[i]), of_floats ? F32 : I32);
    made->float_size = of_floats ? sizeof(float) : 0;
    return made;
}

static shape *open_record(generator *g, const char *keyword, const char *initialiser)
{
    line(g, "typedef %s {", keyword);
    return new_shape(g, FORMAT(g, "record%u_%u", g->seed, g->names++), initialiser);
}

static void add_array_member(generator *g, shape *owner, scalar type, unsigned count)
{
    const char *name = new_name(g, "m");
    line(g, "%s %s[%u];", scalar_names[type], name, count);
    add_member(g, owner, FORMAT(g, ".%s[$x %% %u]", name, count), type);
    add_member(g, owner, FORMAT(g, ".%s[%u]", name, below(g, count)), type);
}

static void add_bit_field(generator *g, shape *owner, scalar type, unsigned width)
{
    const char *name = new_name(g, "m");
    line(g, "%s %s : %u;", scalar_names[type], name, width);
    add_member(g, owner, FORMAT(g, ".%s", name), type);
}

/* Every member covers all of it. */
static shape *define_union(generator *g)
{
    bool is_long = one_in(g, 3);
    shape *made = open_record(g, "union", is_long ? "{{$i, $i}}" : "{{$i}}");
    for (int i = 0; i < 3; i++) {
        scalar type = i ? pick_integer(g) : U64;
        add_array_member(g, made, type, (is_long ? 128 : 64) / scalar_bits(type));
    }
    return made;
}

/* Three bit-fields that fill a word. */
static shape *define_word(generator *g)
{
    scalar type = pick_integer(g);
    shape *made = open_record(g, "struct", "{$i, $i, $i}");
    unsigned left = scalar_bits(type);
    for (unsigned more = 3; more--;) {
        unsigned width = more ? 1 + below(g, left - more) : left;
        add_bit_field(g, made, type ^ below(g, 2), width);
        left -= width;
    }
    return made;
}

static shape *define_struct(generator *g, const shape *inner)
{
    shape *made = open_record(g, one_in(g, 4) ? "struct __attribute__((packed))" : "struct", "{");
    made->can_be_output = false;
    for (unsigned count = 2 + below(g, 3); count--;) {
        scalar type = pick_scalar(g);
        const shape *field = inner && one_in(g, 3) ? inner : scalar_shape(g, type);
        const char *initialiser = field->initialiser;
        if (field != inner && one_in(g, 4)) {
            add_array_member(g, made, type, 3);
            initialiser = "{$i, $i}";
        } else if (field != inner && !is_float(type) && one_in(g, 3)) {
            add_bit_field(g, made, type, 1 + below(g, scalar_bits(type)));
        } else {
            const char *name = new_name(g, "m");
            line(g, "%s %s;", field->name, name);
            for (const member *m = field->members.items; m < field->members.items + field->members.count; m++)
                add_member(g, made, FORMAT(g, ".%s%s", name, m->path), m->type);
        }
        made->can_be_input &= field->can_be_input && !field->float_size;
        made->initialiser = FORMAT(g, "%s%s%s", made->initialiser, initialiser, count ? ", " : "}");
        inner = field == inner ? NULL : inner;
    }
    return made;
}

static const shape *define_record(generator *g, const shape *inner)
{
    if (one_in(g, 4))
        return vector_shape(g);
    shape *made = one_in(g, 2) ? define_struct(g, inner) : one_in(g, 2) ? define_union(g) : define_word(g);
    line(g, "} %s;", made->name);
    return made;
}

void define_shapes(generator *g)
{
    unsigned records = below(g, 3);
    for (unsigned i = 0; i < COUNT_OF(g->palette); i++)
        g->palette[i] = i < records ? define_record(g, i ? g->palette[0] : NULL) : scalar_shape(g, pick_scalar(g));
}

const shape *pick_shape(generator *g)
{
    return one_in(g, 6) ? scalar_shape(g, pick_scalar(g)) : PICK(g, g->palette);
}
