/* Values as tagged JSON, in and out. */
#include "flang_driver.h"

#include <math.h>

#define MAX_VALUE_DEPTH 100000

FL_NO_RETURN static void refuse(fl_context *cx) { fl_fail(cx, "driver-bad-value", 0, NULL); }

/* The member of this name, if it is of this kind. */
static fl_data member(fl_data json, fl_text name, fl_tag tag) {
    fl_data found = fl_data_field(json, name, 0);
    return found && found->head.tag == tag ? found : NULL;
}

static double read_special_number(fl_context *cx, fl_text text) {
    if (fl_text_equal(text, FL_TEXT("NaN"))) return NAN;
    if (fl_text_equal(text, FL_TEXT("Infinity"))) return INFINITY;
    if (fl_text_equal(text, FL_TEXT("-Infinity"))) return -INFINITY;
    text = fl_quote(cx, text);
    fl_fail(cx, "driver-bad-number", 1, &text);
}

static fl_data read_fields(fl_context *cx, fl_data value, fl_list pairs, size_t depth) {
    fl_list seen = fl_name_table(cx, pairs.length);
    for (size_t i = 0; i < pairs.length; i++) {
        fl_data pair = FL_ITEMS(fl_data, pairs)[i];
        if (pair->head.tag != FL_IS_LIST || pair->items.length != 2) refuse(cx);
        const fl_data *parts = FL_ITEMS(fl_data, pair->items);
        if (parts[0]->head.tag != FL_IS_STRING) refuse(cx);
        fl_text name = parts[0]->text;
        fl_tag *slot = fl_name_slot(seen, value->names, name);
        if (*slot) fl_fail(cx, "driver-repeated-field", 1, (fl_text[1]){fl_quote(cx, name)});
        *slot = (fl_tag)i + 1;
        fl_data_add_field(cx, value, fl_text_dup(name), fl_read_tagged(cx, parts[1], depth));
    }
    fl_list_drop(cx, seen);
    return value;
}

/* Most of a large request is numbers and strings, so each is kept small as soon as it is read: a
 * number as itself, and a string as the text of an object with no members and a `number` of 1. */
fl_data fl_shrink_tagged(fl_context *cx, fl_data json) {
    if (json->names.length != 1) return json;
    fl_data part = member(json, FL_TEXT("n"), FL_IS_STRING), small;
    double number;
    if (part && fl_read_number(cx, part->text, &number)) {
        small = fl_data_of_number(cx, number);
    } else if ((part = member(json, FL_TEXT("s"), FL_IS_STRING))) {
        small = fl_data_of_text(cx, FL_IS_RECORD, fl_text_dup(part->text));
        small->number = 1;
    } else {
        return json;
    }
    fl_data_drop(cx, json);
    return small;
}

/* `depth` counts the lists, records and variants around this value. */
fl_data fl_read_tagged(fl_context *cx, fl_data json, size_t depth) {
    if (json->head.tag <= FL_IS_TRUE) return json;
    if (json->head.tag == FL_IS_NUMBER) return fl_data_dup(json);
    if (json->head.tag != FL_IS_RECORD) refuse(cx);
    if (json->number == 1) return fl_data_of_text(cx, FL_IS_STRING, fl_text_dup(json->text));
    fl_data name = member(json, FL_TEXT("v"), FL_IS_STRING), part;
    fl_data fields = member(json, name ? FL_TEXT("f") : FL_TEXT("r"), FL_IS_LIST);
    fl_data items = member(json, FL_TEXT("l"), FL_IS_LIST);
    if (json->names.length != (name && fields ? 2u : 1u)) refuse(cx);
    if ((part = member(json, FL_TEXT("n"), FL_IS_STRING))) {
        return fl_data_of_number(cx, read_special_number(cx, part->text));
    }
    if (!name && !fields && !items) refuse(cx);
    if (depth == MAX_VALUE_DEPTH) fl_fail(cx, "driver-too-deep", 0, NULL);
    fl_check_stack(cx);
    fl_data value = name ? fl_data_of_text(cx, FL_IS_VARIANT, fl_text_dup(name->text))
                         : fl_data_new(cx, items ? FL_IS_LIST : FL_IS_RECORD);
    for (size_t i = 0; items && i < items->items.length; i++) {
        fl_data *item = &FL_ITEMS(fl_data, items->items)[i];
        fl_data_add(cx, value, fl_read_tagged(cx, *item, depth + 1));
        fl_data_drop(cx, *item); /* Its memory serves the next value. */
        *item = fl_data_new(cx, FL_IS_NULL);
    }
    return fields ? read_fields(cx, value, fields->items, depth + 1) : value;
}

static fl_text add(fl_context *cx, fl_text text, const char *ascii) {
    return fl_text_concat(cx, text, fl_string(ascii));
}

static fl_text add_items(fl_context *cx, fl_text text, fl_data value) {
    fl_check_stack(cx);
    for (size_t i = 0; i < value->items.length; i++) {
        text = add(cx, text, i ? "," : "");
        if (value->names.length) {
            text = add(
                cx, fl_add_quoted(cx, add(cx, text, "["), FL_ITEMS(fl_text, value->names)[i]), ",");
        }
        text = fl_add_tagged(cx, text, FL_ITEMS(fl_data, value->items)[i]);
        text = add(cx, text, value->names.length ? "]" : "");
    }
    return add(cx, text, "]}");
}

fl_text fl_add_tagged(fl_context *cx, fl_text text, fl_data value) {
    switch (value->head.tag) {
    case FL_IS_NULL: return add(cx, text, "null");
    case FL_IS_FALSE: return add(cx, text, "false");
    case FL_IS_TRUE: return add(cx, text, "true");
    case FL_IS_NUMBER:
        text = add(cx, text, fl_number_equal(value->number, -0.0) ? "{\"n\":\"-" : "{\"n\":\"");
        return add(cx, fl_text_concat(cx, text, fl_number_text(cx, value->number)), "\"}");
    case FL_IS_STRING:
        return add(cx, fl_add_quoted(cx, add(cx, text, "{\"s\":"), value->text), "}");
    case FL_IS_LIST: return add_items(cx, add(cx, text, "{\"l\":["), value);
    case FL_IS_RECORD: return add_items(cx, add(cx, text, "{\"r\":["), value);
    default:
        text = fl_add_quoted(cx, add(cx, text, "{\"v\":"), value->text);
        return add_items(cx, add(cx, text, ",\"f\":["), value);
    }
}
