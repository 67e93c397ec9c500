/* Read marshalled Python values into data, for the entry to check like any other arguments. */
#include "flang_crossing.h"

#define IS_REFERRED_TO 0x80
#define DIGIT_BITS 15
#define MAX_DIGITS 4 /* Of a long integer. Python rounds a longer one itself. */

/* A value that occurs again is written as its number. It is then read again from its start. */
typedef struct referent {
    const unsigned char *start; /* NULL while it is being read. */
} referent;

static const fl_items referent_items = {sizeof(referent), NULL, NULL, 0};

typedef struct reader {
    fl_caller *caller;
    const unsigned char *next;
    fl_list referents;
    fl_bool is_repeating;
} reader;

static fl_data read_value(reader *in);

/* Python then converts the arguments, or says what is wrong with them. */
FL_NO_RETURN static void refuse(reader *in) {
    in->caller->status = FL_NOT_PLAIN;
    fl_fail(in->caller->cx, "entry-not-text", 0, NULL);
}

static uint64_t read_bytes(reader *in, int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count; i++) bits |= (uint64_t)in->next[i] << 8 * i;
    in->next += count;
    return bits;
}

static double read_float(reader *in) {
    uint64_t bits = read_bytes(in, 8);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static double read_long(reader *in) {
    int32_t count = (int32_t)read_bytes(in, 4);
    uint64_t size = 0;
    if (abs(count) > MAX_DIGITS) refuse(in);
    for (int i = 0; i < abs(count); i++) size |= read_bytes(in, 2) << DIGIT_BITS * i;
    return count < 0 ? -(double)size : (double)size;
}

/* The bytes outlive the call, so they are not copied. */
static fl_text read_text(reader *in) {
    size_t size = read_bytes(in, 4);
    const char *bytes = (const char *)in->next;
    if (fl_valid_utf8(bytes, size) != size) refuse(in);
    in->next += size;
    return fl_text_view(bytes, size);
}

static fl_data read_list(reader *in) {
    fl_context *cx = in->caller->cx;
    size_t count = read_bytes(in, 4);
    fl_data list = fl_data_new(cx, FL_IS_LIST);
    list->items = fl_list_room(cx, &fl_data_items, count);
    while (count--) {
        fl_data item = read_value(in);
        list->items = FL_PUSH(fl_data, list->items, item);
    }
    return list;
}

static fl_data read_record(reader *in) {
    fl_context *cx = in->caller->cx;
    fl_data record = fl_data_new(cx, FL_IS_RECORD);
    while (*in->next != '0') {
        fl_data key = read_value(in);
        if (key->head.tag != FL_IS_STRING) refuse(in);
        fl_data_add_field(cx, record, key->text, read_value(in));
        fl_data_drop(cx, key);
    }
    in->next++;
    return record;
}

static fl_data read_again(reader *in) {
    reader again = *in;
    again.next = FL_ITEMS(referent, in->referents)[read_bytes(in, 4)].start;
    again.is_repeating = 1;
    if (!again.next) refuse(in); /* It holds itself. */
    return read_value(&again);
}

static fl_data read_of_kind(reader *in, int kind) {
    fl_context *cx = in->caller->cx;
    switch (kind) {
    case 'g': return fl_data_of_number(cx, read_float(in));
    case 'i': return fl_data_of_number(cx, (int32_t)read_bytes(in, 4));
    case 'l': return fl_data_of_number(cx, read_long(in));
    case 'u': case 't': return fl_data_of_text(cx, FL_IS_STRING, read_text(in));
    case 'N': return fl_data_new(cx, FL_IS_NULL);
    case 'F': return fl_data_new(cx, FL_IS_FALSE);
    case 'T': return fl_data_new(cx, FL_IS_TRUE);
    case '[': case '(': return read_list(in);
    case '{': return read_record(in);
    case 'r': return read_again(in);
    default: refuse(in);
    }
}

static fl_data read_value(reader *in) {
    fl_context *cx = in->caller->cx;
    const unsigned char *start = in->next++;
    size_t number = in->referents.length;
    fl_bool is_noted = *start & IS_REFERRED_TO && !in->is_repeating;
    fl_check_stack(cx);
    if (is_noted) in->referents = FL_APPEND(cx, referent, &referent_items, in->referents, {NULL});
    fl_data data = read_of_kind(in, *start & ~IS_REFERRED_TO);
    if (is_noted) FL_ITEMS(referent, in->referents)[number].start = start;
    return data;
}

/* Turn {"variant": name, "fields": {…}} into that variant, and leave any other record alone. */
static void make_variant(fl_context *cx, fl_data data) {
    fl_data name = fl_data_field(data, FL_TEXT("variant"), 0);
    fl_data fields = fl_data_field(data, FL_TEXT("fields"), 1);
    if (!name || name->head.tag != FL_IS_STRING || data->names.length != 1u + !!fields) return;
    if (fields && fields->head.tag != FL_IS_RECORD) return;
    struct fl_datum old = *data;
    data->head.tag = FL_IS_VARIANT;
    data->text = name->text;
    data->items = fields ? fl_list_dup(fields->items) : FL_EMPTY_LIST;
    data->names = fields ? fl_list_dup(fields->names) : FL_EMPTY_LIST;
    fl_list_drop(cx, old.items);
    fl_list_drop(cx, old.names);
}

/* Function values of one name differ in their captures. */
static fl_bool is_made_by(const fl_type *type, const fl_constructor *made, fl_data data) {
    if (type->kind == FL_RECORD) return 1;
    if (data->head.tag != FL_IS_VARIANT) return 0;
    fl_bool fits = fl_text_equal(made->name, data->text);
    if (type->kind == FL_SUM) return fits || fl_text_equal(made->alias, data->text);
    fits = fits && made->member_count == data->names.length;
    for (size_t i = 0; fits && i < made->member_count; i++) {
        fits = fl_data_field(data, made->members[i].name, i) != NULL;
    }
    return fits;
}

/* Only the type tells a variant from a record. What does not fit is left for the entry. */
static void find_variants(fl_context *cx, const fl_type *type, fl_data data) {
    if (!data || type->kind < FL_LIST) return;
    fl_check_stack(cx);
    if (type->kind == FL_OPTIONAL) {
        find_variants(cx, type->constructors[1].members->type, data);
    } else if (type->kind == FL_LIST) {
        if (data->head.tag != FL_IS_LIST || type->element->kind < FL_LIST) return;
        for (size_t i = 0; i < data->items.length; i++) {
            find_variants(cx, type->element, FL_ITEMS(fl_data, data->items)[i]);
        }
    } else if (data->head.tag == FL_IS_RECORD) {
        const fl_constructor *made = type->constructors;
        size_t left = type->constructor_count;
        if (type->kind != FL_RECORD) make_variant(cx, data);
        for (; left && !is_made_by(type, made, data); left--) made++;
        for (size_t i = 0; left && i < made->member_count; i++) {
            const fl_member *member = &made->members[i];
            fl_data field = fl_data_field(data, member->name, i);
            find_variants(cx, member->type, field ? field : fl_data_field(data, member->alias, i));
        }
    }
}

fl_data fl_read_arguments(fl_caller *caller, const fl_function *function, const char *bytes) {
    reader in = {caller, (const unsigned char *)bytes, FL_EMPTY_LIST, 0};
    fl_forget_cursors(caller->cx, NULL); /* The last call's strings may have been here. */
    fl_data arguments = read_value(&in);
    fl_list_drop(caller->cx, in.referents);
    for (size_t i = 0; i < function->parameter_count && i < arguments->items.length; i++) {
        find_variants(caller->cx, function->parameters[i].type,
                      FL_ITEMS(fl_data, arguments->items)[i]);
    }
    return arguments;
}
