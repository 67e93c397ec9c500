/* Data, the outside form of a value, and reading typed values through their descriptions. */
#include "flang_inside.h"

static const struct fl_datum constants[] = {
    {.head = {0, FL_IS_NULL}}, {.head = {0, FL_IS_FALSE}}, {.head = {0, FL_IS_TRUE}}};

static size_t datum_size(fl_tag tag) {
    if (tag == FL_IS_NUMBER) return offsetof(struct fl_datum, text);
    return tag == FL_IS_STRING ? offsetof(struct fl_datum, items) : sizeof(struct fl_datum);
}

fl_data fl_data_new(fl_context *cx, fl_tag tag) {
    if (tag <= FL_IS_TRUE) return (fl_data)&constants[tag];
    struct fl_datum datum = {{1, tag}, 0, FL_TEXT(""), FL_EMPTY_LIST, FL_EMPTY_LIST};
    return (fl_data)fl_box(cx, &datum, datum_size(tag));
}

fl_data fl_data_of_number(fl_context *cx, double number) {
    fl_data data = fl_data_new(cx, FL_IS_NUMBER);
    data->number = number;
    return data;
}

fl_data fl_data_of_text(fl_context *cx, fl_tag tag, fl_text text) {
    fl_data data = fl_data_new(cx, tag);
    data->text = text;
    return data;
}

void fl_data_add(fl_context *cx, fl_data data, fl_data item) {
    data->items = FL_APPEND(cx, fl_data, &fl_data_items, data->items, item);
}

void fl_data_add_field(fl_context *cx, fl_data data, fl_text name, fl_data value) {
    data->names = FL_APPEND(cx, fl_text, &fl_text_items, data->names, name);
    fl_data_add(cx, data, value);
}

/* The search starts at `likely`, since fields mostly come in their declared order. */
fl_data fl_data_field(fl_data data, fl_text name, size_t likely) {
    for (size_t i = 0; i < data->names.length; i++) {
        size_t index = (likely + i) % data->names.length;
        if (fl_text_equal(FL_ITEMS(fl_text, data->names)[index], name)) {
            return FL_ITEMS(fl_data, data->items)[index];
        }
    }
    return NULL;
}

/* An open-addressed set with room for `count` positions, from 1, in some list of names. */
fl_list fl_name_table(fl_context *cx, size_t count) {
    fl_list table = fl_list_room(cx, &fl_tag_items, 2 * count);
    while (table.length < 2 * count) table = FL_PUSH(fl_tag, table, 0);
    return table;
}

/* The slot with the position of this name, or else the free one, with 0, where it belongs. */
fl_tag *fl_name_slot(fl_list table, fl_list names, fl_text name) {
    fl_tag *slots = FL_ITEMS(fl_tag, table);
    size_t at = (size_t)(fl_text_hash(name) / 4294967296.0 * table.length);
    while (slots[at] && !fl_text_equal(FL_ITEMS(fl_text, names)[slots[at] - 1], name)) {
        at = (at + 1) % table.length;
    }
    return &slots[at];
}

static void free_datum(fl_context *cx, fl_cell *cell) {
    fl_data data = (fl_data)cell;
    if (cell->tag >= FL_IS_STRING) fl_text_drop(cx, data->text);
    if (cell->tag >= FL_IS_LIST) {
        fl_list_drop(cx, data->items);
        fl_list_drop(cx, data->names);
    }
    fl_cell_free(cx, cell, datum_size(cell->tag));
}

fl_data fl_data_dup(fl_data data) { return (fl_data)fl_cell_dup(&data->head); }
void fl_data_drop(fl_context *cx, fl_data data) { fl_cell_drop(cx, &data->head, free_datum); }
fl_bool fl_data_is_null(fl_data data) { return data->head.tag == FL_IS_NULL; }

/* Compare the fields from the first, `start`, that the two do not have in the same place. */
static fl_bool are_equal_by_name(fl_context *cx, fl_data left, fl_data right, uint32_t start) {
    fl_list table = fl_name_table(cx, right->names.length - start);
    fl_bool are_equal = 1;
    for (uint32_t i = start; i < right->names.length; i++) {
        *fl_name_slot(table, right->names, FL_ITEMS(fl_text, right->names)[i]) = (fl_tag)i + 1;
    }
    for (uint32_t i = start; are_equal && i < left->names.length; i++) {
        fl_tag found = *fl_name_slot(table, right->names, FL_ITEMS(fl_text, left->names)[i]);
        are_equal = found && fl_data_equal(cx, FL_ITEMS(fl_data, left->items)[i],
                                           FL_ITEMS(fl_data, right->items)[found - 1]);
    }
    fl_list_drop(cx, table);
    return are_equal;
}

fl_bool fl_data_equal(fl_context *cx, fl_data left, fl_data right) {
    fl_tag tag = left->head.tag;
    if (left == right || tag != right->head.tag || tag <= FL_IS_TRUE) return tag == right->head.tag;
    if (tag == FL_IS_NUMBER) return fl_number_equal(left->number, right->number);
    if (!fl_text_equal(left->text, right->text)) return 0;
    if (tag == FL_IS_STRING) return 1;
    if (left->items.length != right->items.length) return 0;
    fl_check_stack(cx);
    const fl_text *names = FL_ITEMS(fl_text, left->names);
    for (uint32_t i = 0; i < left->items.length; i++) {
        if (tag != FL_IS_LIST && !fl_text_equal(names[i], FL_ITEMS(fl_text, right->names)[i])) {
            return are_equal_by_name(cx, left, right, i);
        }
        fl_data other = FL_ITEMS(fl_data, right->items)[i];
        if (!fl_data_equal(cx, FL_ITEMS(fl_data, left->items)[i], other)) return 0;
    }
    return 1;
}

fl_text fl_data_text(fl_context *cx, fl_data data) {
    switch (data->head.tag) {
    case FL_IS_NULL: return FL_WIDE("ничто", 5);
    case FL_IS_FALSE: return FL_WIDE("нет", 3);
    case FL_IS_TRUE: return FL_WIDE("да", 2);
    case FL_IS_NUMBER: return fl_number_text(cx, data->number);
    case FL_IS_STRING: return fl_text_dup(data->text);
    default: fl_fail(cx, "no-text", 0, NULL);
    }
}

static fl_tag tag_of(const fl_type *type, const void *value) {
    if (type->constructor_count == 1) return 0;
    return type->layout == FL_CELL ? (*(fl_cell *const *)value)->tag : *(const fl_tag *)value;
}

const fl_constructor *fl_constructor_of(const fl_type *type, const void *value) {
    return &type->constructors[tag_of(type, value)];
}

/* The address that the offsets of a value's members count from. */
const char *fl_fields_of(const fl_type *type, const void *value) {
    return type->layout == FL_CELL ? (const char *)*(fl_cell *const *)value : value;
}

/* Start a value, and give the address for its members. */
char *fl_construct(fl_context *cx, const fl_type *type, const fl_constructor *made, void *value) {
    fl_tag tag = (fl_tag)(made - type->constructors);
    if (type->layout == FL_CELL) {
        fl_cell *cell = *(fl_cell **)value = fl_allocate(cx, made->cell_size);
        *cell = (fl_cell){1, tag};
        return (char *)cell;
    }
    if (type->layout == FL_BARE_TAG || type->constructor_count > 1) *(fl_tag *)value = tag;
    return value;
}

static fl_text enclosed_text(fl_context *cx, fl_text text) {
    if (fl_state_of(cx)->purpose != FL_TO_COPY_IN) return fl_text_dup(text);
    if (fl_valid_utf8(text.bytes, text.size) != text.size) fl_fail(cx, "entry-not-text", 0, NULL);
    return fl_text_copy(cx, text.bytes, text.size);
}

static fl_data enclose_list(fl_context *cx, const fl_type *element, fl_list list) {
    fl_data data = fl_data_new(cx, FL_IS_LIST);
    if (!list.length) return data;
    if (!list.buffer) fl_fail(cx, "out-of-memory", 0, NULL); /* It came from fl_make_list. */
    const char *item = fl_list_items(list, element->items->size);
    data->items = fl_list_room(cx, &fl_data_items, list.length);
    for (size_t i = 0; i < list.length; i++, item += element->items->size) {
        fl_data_add(cx, data, fl_enclose(cx, element, item));
    }
    return data;
}

/* A host program may give a null cell or a wrong tag. They become data that the entry refuses. */
static fl_data enclose_made(fl_context *cx, const fl_type *type, const void *value) {
    const char *fields = fl_fields_of(type, value);
    if (!fields) return fl_data_new(cx, FL_IS_NULL);
    fl_tag tag = type->kind == FL_OPTIONAL ? tag_of(type, value) != 0 : tag_of(type, value);
    if (tag < 0 || (size_t)tag >= type->constructor_count) return fl_data_of_number(cx, tag);
    const fl_constructor *made = &type->constructors[tag];
    if (type->kind == FL_OPTIONAL) {
        if (!made->member_count) return fl_data_new(cx, FL_IS_NULL);
        return fl_enclose(cx, made->members->type, fields + made->members->offset);
    }
    fl_bool is_by_alias = type->kind == FL_FUNCTION && fl_state_of(cx)->purpose == FL_TO_COMPARE;
    fl_text name = is_by_alias ? made->alias : made->name;
    fl_data data = type->kind == FL_RECORD ? fl_data_new(cx, FL_IS_RECORD)
                                           : fl_data_of_text(cx, FL_IS_VARIANT, name);
    for (size_t i = 0; i < made->member_count; i++) {
        const fl_member *member = &made->members[i];
        fl_data_add_field(cx, data, member->name,
                          fl_enclose(cx, member->type, fields + member->offset));
    }
    return data;
}

fl_data fl_enclose(fl_context *cx, const fl_type *type, const void *value) {
    fl_check_stack(cx);
    switch (type->kind) {
    case FL_NUMBER: return fl_data_of_number(cx, *(const double *)value);
    case FL_STRING:
        return fl_data_of_text(cx, FL_IS_STRING, enclosed_text(cx, *(const fl_text *)value));
    case FL_BOOLEAN: return fl_data_new(cx, *(const fl_bool *)value ? FL_IS_TRUE : FL_IS_FALSE);
    case FL_NULL: return fl_data_new(cx, FL_IS_NULL);
    case FL_DATA: return fl_data_dup(*(const fl_data *)value);
    case FL_LIST: return enclose_list(cx, type->element, *(const fl_list *)value);
    default: return enclose_made(cx, type, value);
    }
}

fl_bool fl_outside_equal(fl_context *cx, const fl_type *type, const void *left, const void *right) {
    fl_state_of(cx)->purpose = FL_TO_COMPARE;
    fl_data one = fl_enclose(cx, type, left), other = fl_enclose(cx, type, right);
    fl_state_of(cx)->purpose = FL_TO_SHOW;
    fl_bool are_equal = fl_data_equal(cx, one, other);
    fl_data_drop(cx, one);
    fl_data_drop(cx, other);
    return are_equal;
}
