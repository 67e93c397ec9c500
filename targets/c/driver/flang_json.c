/* Read strict JSON from a line that is known to be UTF-8. */
#include "flang_driver.h"

#define MAX_JSON_DEPTH 400000 /* A level of a value takes up to three of JSON. */

typedef struct reader {
    fl_context *cx;
    const char *next, *end;
    fl_bool has_lone_surrogate;
} reader;

static fl_data read_value(reader *in, size_t depth);

FL_NO_RETURN static void refuse(reader *in) { fl_fail(in->cx, "driver-not-object", 0, NULL); }

static fl_bool take(reader *in, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(in->end - in->next) < size || memcmp(in->next, word, size)) return 0;
    in->next += size;
    return 1;
}

static void skip_blanks(reader *in) {
    while (in->next < in->end && (*in->next == ' ' || *in->next == '\t' || *in->next == '\r')) {
        in->next++;
    }
}

static fl_bool take_sign(reader *in, char sign) {
    skip_blanks(in);
    fl_bool is_there = in->next < in->end && *in->next == sign;
    in->next += is_there;
    return is_there;
}

static void skip_digits(reader *in) {
    const char *start = in->next;
    while (in->next < in->end && *in->next >= '0' && *in->next <= '9') in->next++;
    if (in->next == start) refuse(in);
}

static fl_data read_numeral(reader *in) {
    const char *start = in->next;
    take(in, "-");
    if (!take(in, "0")) skip_digits(in);
    if (take(in, ".")) skip_digits(in);
    if (take(in, "e") || take(in, "E")) {
        if (!take(in, "+")) take(in, "-");
        skip_digits(in);
    }
    return fl_data_of_text(in->cx, FL_IS_VARIANT, fl_text_view(start, (size_t)(in->next - start)));
}

static uint32_t read_unit(reader *in) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    uint32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        const char *digit = in->next < in->end ? memchr(digits, *in->next++, 32) : NULL;
        if (!digit) refuse(in);
        unit = unit * 16 + (uint32_t)(digit - digits) % 16;
    }
    return unit;
}

static fl_text read_escape(reader *in) {
    static const char letters[] = "\"\\/bfnrt", values[] = "\"\\/\b\f\n\r\t";
    if (!take(in, "u")) {
        const char *letter = in->next < in->end ? memchr(letters, *in->next++, 8) : NULL;
        if (!letter) refuse(in);
        return fl_text_view(values + (letter - letters), 1);
    }
    uint32_t code = read_unit(in);
    if (code / 0x400 == 0xD800 / 0x400 && take(in, "\\u")) {
        uint32_t low = read_unit(in);
        if (low / 0x400 == 0xDC00 / 0x400) code = 0x10000 + code % 0x400 * 0x400 + low % 0x400;
    }
    if (code < 0xD800 || code > 0xDFFF) return fl_text_from_code(in->cx, code);
    in->has_lone_surrogate = 1;
    return FL_TEXT("");
}

/* The string may point into the line, which outlasts the request. */
static fl_text read_string(reader *in) {
    fl_text text = FL_TEXT("");
    for (;;) {
        const char *start = in->next;
        while (in->next < in->end && *in->next != '"' && *in->next != '\\' &&
               (unsigned char)*in->next >= ' ') {
            in->next++;
        }
        text = fl_text_concat(in->cx, text, fl_text_view(start, (size_t)(in->next - start)));
        if (take(in, "\"")) return text;
        if (!take(in, "\\")) refuse(in);
        text = fl_text_concat(in->cx, text, read_escape(in));
    }
}

static fl_data read_members(reader *in, fl_tag tag, char closer, size_t depth) {
    if (depth == MAX_JSON_DEPTH) fl_fail(in->cx, "driver-too-deep", 0, NULL);
    fl_check_stack(in->cx);
    fl_data data = fl_data_new(in->cx, tag);
    if (take_sign(in, closer)) return data;
    do {
        if (tag == FL_IS_LIST) {
            fl_data_add(in->cx, data, read_value(in, depth + 1));
            continue;
        }
        if (!take_sign(in, '"')) refuse(in);
        fl_text name = read_string(in);
        if (!take_sign(in, ':')) refuse(in);
        fl_data_add_field(in->cx, data, name, read_value(in, depth + 1));
    } while (take_sign(in, ','));
    if (!take_sign(in, closer)) refuse(in);
    return data;
}

static fl_data read_value(reader *in, size_t depth) {
    if (take_sign(in, '{')) {
        fl_data object = read_members(in, FL_IS_RECORD, '}', depth);
        return depth ? fl_shrink_tagged(in->cx, object) : object;
    }
    if (take(in, "\"")) return fl_data_of_text(in->cx, FL_IS_STRING, read_string(in));
    if (take(in, "[")) return read_members(in, FL_IS_LIST, ']', depth);
    if (take(in, "null")) return fl_data_new(in->cx, FL_IS_NULL);
    if (take(in, "true")) return fl_data_new(in->cx, FL_IS_TRUE);
    if (take(in, "false")) return fl_data_new(in->cx, FL_IS_FALSE);
    return read_numeral(in);
}

fl_data fl_read_request(fl_context *cx, const char *bytes, size_t size) {
    reader in = {cx, bytes, bytes + size, 0};
    fl_data request = read_value(&in, 0);
    skip_blanks(&in);
    if (in.next != in.end || request->head.tag != FL_IS_RECORD) refuse(&in);
    if (in.has_lone_surrogate) fl_fail(cx, "driver-surrogate", 0, NULL);
    return request;
}
