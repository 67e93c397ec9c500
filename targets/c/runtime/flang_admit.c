/* The entry: check data against the declared types, depth first, and make typed values of it. */
#include "flang_inside.h"

#define MAX_PARAMETERS 100

/* The way to a part of an argument, last step first. A step with no name is a list's position. */
typedef struct path {
    const struct path *outer;
    const fl_function *function;
    const fl_text *name;
    size_t position;
} path;

static void admit(fl_context *cx, const path *way, const fl_type *type, fl_data data, void *value);

FL_NO_RETURN static void refuse(fl_context *cx, const char *key, const path *way,
                                const fl_type *type, fl_text more) {
    fl_text shown = FL_TEXT("");
    for (; way->outer; way = way->outer) {
        fl_text parts[3] = {FL_TEXT("["), fl_number_text(cx, (double)way->position), FL_TEXT("]")};
        fl_text step = way->name ? fl_text_concat(cx, FL_TEXT("."), *way->name)
                                 : fl_text_join_parts(cx, 3, parts);
        shown = fl_text_concat(cx, step, shown);
    }
    shown = fl_text_concat(cx, *way->name, shown);
    fl_fail(cx, key, 4, (fl_text[4]){way->function->name, shown, type->name, more});
}

FL_NO_RETURN static void mismatch(fl_context *cx, const path *way, const fl_type *type,
                                  fl_data data) {
    static const char *const keys[] = {"found-null",   "found-boolean", "found-boolean",
                                       "found-number", "found-string",  "found-list",
                                       "found-record", "found-variant"};
    fl_tag tag = data->head.tag;
    fl_text detail = tag == FL_IS_NUMBER ? fl_number_text(cx, data->number)
                     : tag == FL_IS_VARIANT ? data->text : FL_TEXT("");
    refuse(cx, "entry-mismatch", way, type, fl_render(cx, keys[tag], 1, &detail));
}

static fl_bool is_in_range(fl_range range, double number) {
    return range == FL_NAT ? fl_is_nat(number) : range == FL_INTEGER ? fl_is_integer(number)
           : range == FL_UNBOUNDED || fl_is_weight(number);
}

static fl_list admit_list(fl_context *cx, const path *way, const fl_type *element, fl_list items) {
    fl_list list = fl_list_room(cx, element->items, items.length);
    char *place = fl_list_items(list, element->items->size);
    for (; list.length < items.length; place += element->items->size) {
        path inner = {way, way->function, NULL, list.length + 1u};
        admit(cx, &inner, element, FL_ITEMS(fl_data, items)[list.length], place);
        list.buffer->last = ++list.length;
    }
    return list;
}

static fl_data given_field(fl_data data, const fl_constructor *made, size_t index) {
    fl_data field = fl_data_field(data, made->members[index].name, index);
    return field ? field : fl_data_field(data, made->members[index].alias, index);
}

static void check_names(fl_context *cx, const path *way, const fl_type *type,
                        const fl_constructor *made, fl_data data) {
    const fl_text *names = FL_ITEMS(fl_text, data->names);
    for (size_t i = 0; i < data->names.length; i++) {
        const fl_member *member = NULL;
        for (size_t k = 0; k < made->member_count && !member; k++) {
            const fl_member *each = &made->members[(i + k) % made->member_count];
            if (fl_text_equal(each->name, names[i]) || fl_text_equal(each->alias, names[i])) {
                member = each;
            }
        }
        if (!member) refuse(cx, "entry-unknown-field", way, type, names[i]);
        for (size_t k = 0; k < i && !fl_text_equal(member->name, member->alias); k++) {
            if (fl_text_equal(member->name, names[k]) || fl_text_equal(member->alias, names[k])) {
                refuse(cx, "entry-repeated-field", way, type, member->name);
            }
        }
    }
}

static void admit_fields(fl_context *cx, const path *way, const fl_type *type,
                         const fl_constructor *made, fl_data data, void *value) {
    check_names(cx, way, type, made, data);
    char *fields = fl_construct(cx, type, made, value);
    for (size_t i = 0; i < made->member_count; i++) {
        const fl_member *member = &made->members[i];
        fl_data field = given_field(data, made, i);
        if (!field && member->type->kind != FL_OPTIONAL) {
            refuse(cx, "entry-missing-field", way, type, member->name);
        }
        path inner = {way, way->function, &member->name, 0};
        admit(cx, &inner, member->type, field ? field : fl_data_new(cx, FL_IS_NULL),
              fields + member->offset);
    }
}

static fl_bool is_taken(const fl_program *program, fl_data data) {
    for (size_t i = 0; i < program->taken_count; i++) {
        const fl_taken *taken = &program->taken[i];
        fl_bool fits =
            fl_text_equal(taken->name, data->text) && taken->capture_count == data->names.length;
        for (size_t k = 0; fits && k < taken->capture_count; k++) {
            fits = fl_data_field(data, taken->captures[k], k) != NULL;
        }
        if (fits) return 1;
    }
    return 0;
}

static const fl_constructor *find_constructor(fl_context *cx, const fl_type *type, fl_data data) {
    if (data->head.tag != (type->kind == FL_RECORD ? FL_IS_RECORD : FL_IS_VARIANT)) return NULL;
    if (type->kind == FL_RECORD) return type->constructors;
    if (type->kind == FL_FUNCTION && !is_taken(fl_state_of(cx)->program, data)) {
        fl_fail(cx, "entry-not-taken", 1, &data->text);
    }
    for (size_t i = 0; i < type->constructor_count; i++) {
        const fl_constructor *made = &type->constructors[i];
        fl_bool fits = fl_text_equal(made->name, data->text) ||
                       (type->kind == FL_SUM && fl_text_equal(made->alias, data->text));
        if (type->kind == FL_FUNCTION) {
            fits = fits && made->is_admitted && made->member_count == data->names.length;
            for (size_t k = 0; fits && k < made->member_count; k++) {
                fits = given_field(data, made, k) != NULL;
            }
        }
        if (fits) return made;
    }
    return NULL;
}

static void admit(fl_context *cx, const path *way, const fl_type *type, fl_data data, void *value) {
    fl_tag tag = data->head.tag;
    const fl_constructor *made;
    fl_check_stack(cx);
    if (type->kind == FL_NUMBER && tag == FL_IS_NUMBER && is_in_range(type->range, data->number)) {
        *(double *)value = data->number;
    } else if (type->kind == FL_STRING && tag == FL_IS_STRING) {
        *(fl_text *)value = fl_text_dup(data->text);
    } else if (type->kind == FL_BOOLEAN && (tag == FL_IS_TRUE || tag == FL_IS_FALSE)) {
        *(fl_bool *)value = tag == FL_IS_TRUE;
    } else if (type->kind == FL_NULL && tag == FL_IS_NULL) {
        *(fl_null *)value = 0;
    } else if (type->kind == FL_DATA) {
        *(fl_data *)value = fl_data_dup(data);
    } else if (type->kind == FL_LIST && tag == FL_IS_LIST) {
        *(fl_list *)value = admit_list(cx, way, type->element, data->items);
    } else if (type->kind == FL_OPTIONAL) {
        made = &type->constructors[tag != FL_IS_NULL];
        char *fields = fl_construct(cx, type, made, value);
        if (made->member_count) {
            admit(cx, way, made->members->type, data, fields + made->members->offset);
        }
    } else if (type->kind >= FL_RECORD && (made = find_constructor(cx, type, data))) {
        admit_fields(cx, way, type, made, data, value);
    } else {
        mismatch(cx, way, type, data);
    }
}

/* A list of one value, which is yet to be written. */
fl_list fl_slot(fl_context *cx, const fl_type *type) {
    fl_list slot = fl_list_room(cx, type->items, 1);
    slot.buffer->last = slot.length = 1;
    return slot;
}

/* Call with fresh limits. The arguments and the outcome are in slots. */
fl_list fl_invoke(fl_context *cx, const fl_function *function, size_t count, fl_list *arguments) {
    fl_state *state = fl_state_of(cx);
    void *addresses[MAX_PARAMETERS];
    fl_list outcome = fl_slot(cx, function->outcome);
    for (size_t i = 0; i < count; i++) addresses[i] = fl_list_items(arguments[i], 0);
    cx->steps_left = state->max_steps ? state->max_steps : UINT64_MAX;
    cx->deepest = state->max_depth ? state->max_depth : UINT64_MAX;
    cx->in_clause = 0;
    function->invoke(cx, addresses, fl_list_items(outcome, 0));
    for (size_t i = 0; i < count; i++) {
        arguments[i].buffer->last = 0; /* The call has consumed the value. */
        fl_list_drop(cx, arguments[i]);
    }
    return outcome;
}

/* Admit a list of arguments, which is consumed, and call. */
fl_list fl_enter(fl_context *cx, const fl_function *function, fl_data arguments) {
    size_t wanted = function->parameter_count, given = arguments->items.length;
    fl_list slots[MAX_PARAMETERS];
    if (given > wanted) {
        fl_text holes[3] = {function->name, fl_number_text(cx, (double)wanted),
                            fl_number_text(cx, (double)given)};
        fl_fail(cx, "entry-surplus-arguments", 3, holes);
    }
    for (size_t i = 0; i < wanted; i++) {
        const fl_member *parameter = &function->parameters[i];
        path way = {NULL, function, &parameter->name, 0};
        if (i == given) refuse(cx, "entry-missing-argument", &way, parameter->type, FL_TEXT(""));
        slots[i] = fl_slot(cx, parameter->type);
        admit(cx, &way, parameter->type, FL_ITEMS(fl_data, arguments->items)[i],
              fl_list_items(slots[i], 0));
    }
    fl_data_drop(cx, arguments);
    return fl_invoke(cx, function, wanted, slots);
}
