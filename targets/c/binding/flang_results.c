/* Write a value as a pickle of plain Python values. The opcodes have their names in `pickle`. */
#include "flang_crossing.h"

enum {
    MARK = '(', STOP = '.', BINFLOAT = 'G', NONE = 'N', BINUNICODE = 'X', DICT = 'd', BINGET = 'h',
    LIST = 'l', BINPUT = 'q', NEWTRUE = 0x88, NEWFALSE = 0x89, LONG1 = 0x8A
};

#define REMEMBERED_NAMES 61

typedef struct writer {
    fl_caller *caller;
    const fl_text *names[REMEMBERED_NAMES]; /* What each place of the pickle's memo holds. */
} writer;

static const fl_text variant_key = FL_STATIC_TEXT("variant", 7);
static const fl_text fields_key = FL_STATIC_TEXT("fields", 6);

static char *take_room(writer *out, size_t size) {
    fl_caller *caller = out->caller;
    if (caller->reply_capacity - caller->reply_size < size) {
        size_t capacity = 2 * caller->reply_size + size + 256;
        char *reply = realloc(caller->reply, capacity);
        if (!reply) fl_fail(caller->cx, "out-of-memory", 0, NULL);
        caller->reply = reply;
        caller->reply_capacity = capacity;
    }
    caller->reply_size += size;
    return caller->reply + caller->reply_size - size;
}

/* An opcode and its operand, with the low byte first. */
static void put(writer *out, int opcode, int size, uint64_t operand) {
    char *place = take_room(out, 1 + (size_t)size);
    *place++ = (char)opcode;
    for (int i = 0; i < size; i++) place[i] = (char)(operand >> 8 * i);
}

static void put_code(writer *out, int opcode) { put(out, opcode, 0, 0); }

static void put_float(writer *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put(out, BINFLOAT, 8, __builtin_bswap64(bits));
}

static void put_integer(writer *out, double number) {
    put_code(out, LONG1);
    put(out, 7, 7, (uint64_t)(int64_t)number); /* Seven bytes hold 53 bits and a sign. */
}

static void put_text(writer *out, fl_text text) {
    put(out, BINUNICODE, 4, text.size);
    if (text.size) memcpy(take_room(out, text.size), text.bytes, text.size);
}

/* So that a million records share their keys. */
static void put_name(writer *out, const fl_text *name) {
    size_t place = (uintptr_t)name % REMEMBERED_NAMES;
    if (out->names[place] != name) put_text(out, *name);
    put(out, out->names[place] == name ? BINGET : BINPUT, 1, place);
    out->names[place] = name;
}

static void open_variant(writer *out, const fl_text *name) {
    put_code(out, MARK);
    put_name(out, &variant_key);
    put_name(out, name);
    put_name(out, &fields_key);
}

static void put_data(writer *out, fl_data data) {
    fl_tag tag = data->head.tag;
    fl_check_stack(out->caller->cx);
    if (tag <= FL_IS_TRUE) {
        put_code(out, tag == FL_IS_NULL ? NONE : tag == FL_IS_TRUE ? NEWTRUE : NEWFALSE);
    } else if (tag == FL_IS_NUMBER) {
        put_float(out, data->number);
    } else if (tag == FL_IS_STRING) {
        put_text(out, data->text);
    } else {
        if (tag == FL_IS_VARIANT) open_variant(out, &data->text);
        put_code(out, MARK);
        for (size_t i = 0; i < data->items.length; i++) {
            if (tag != FL_IS_LIST) put_text(out, FL_ITEMS(fl_text, data->names)[i]);
            put_data(out, FL_ITEMS(fl_data, data->items)[i]);
        }
        put_code(out, tag == FL_IS_LIST ? LIST : DICT);
        if (tag == FL_IS_VARIANT) put_code(out, DICT);
    }
}

static void put_value(writer *out, const fl_type *type, const void *value);

static void put_list(writer *out, const fl_type *element, fl_list list) {
    const char *item = fl_list_items(list, element->items->size);
    put_code(out, MARK);
    for (size_t i = 0; i < list.length; i++, item += element->items->size) {
        put_value(out, element, item);
    }
    put_code(out, LIST);
}

static void put_made(writer *out, const fl_type *type, const void *value) {
    const fl_constructor *made = fl_constructor_of(type, value);
    const char *fields = fl_fields_of(type, value);
    if (type->kind == FL_OPTIONAL) {
        if (made->member_count) put_value(out, made->members->type, fields + made->members->offset);
        else put_code(out, NONE);
        return;
    }
    if (type->kind != FL_RECORD) open_variant(out, &made->name);
    put_code(out, MARK);
    for (size_t i = 0; i < made->member_count; i++) {
        put_name(out, &made->members[i].name);
        put_value(out, made->members[i].type, fields + made->members[i].offset);
    }
    put_code(out, DICT);
    if (type->kind != FL_RECORD) put_code(out, DICT);
}

static fl_bool is_whole(const fl_type *type) {
    return type->range == FL_NAT || type->range == FL_INTEGER;
}

static void put_value(writer *out, const fl_type *type, const void *value) {
    fl_check_stack(out->caller->cx);
    switch (type->kind) {
    case FL_NUMBER: (is_whole(type) ? put_integer : put_float)(out, *(const double *)value); break;
    case FL_STRING: put_text(out, *(const fl_text *)value); break;
    case FL_BOOLEAN: put_code(out, *(const fl_bool *)value ? NEWTRUE : NEWFALSE); break;
    case FL_NULL: put_code(out, NONE); break;
    case FL_DATA: put_data(out, *(const fl_data *)value); break;
    case FL_LIST: put_list(out, type->element, *(const fl_list *)value); break;
    default: put_made(out, type, value);
    }
}

void fl_write_result(fl_caller *caller, const fl_type *type, const void *value) {
    writer out = {caller, {NULL}};
    caller->reply_size = 0;
    put_value(&out, type, value);
    put_code(&out, STOP);
}

static void open_description(writer *out, fl_text name, const fl_type *type) {
    const char *letter = type->kind == FL_BOOLEAN ? "b" : "-";
    if (type->kind == FL_NUMBER) letter = is_whole(type) ? "w" : "n";
    put_code(out, MARK);
    put_text(out, name);
    put_text(out, fl_string(letter));
}

void fl_write_functions(fl_caller *caller, const fl_program *program) {
    writer out = {caller, {NULL}};
    caller->reply_size = 0;
    put_code(&out, MARK);
    for (size_t i = 0; i < program->function_count; i++) {
        const fl_function *function = program->functions[i];
        open_description(&out, function->name, function->outcome);
        for (size_t k = 0; k < function->parameter_count; k++) {
            open_description(&out, function->parameters[k].name, function->parameters[k].type);
            put_code(&out, LIST);
        }
        put_code(&out, LIST);
    }
    put_code(&out, LIST);
    put_code(&out, STOP);
}
