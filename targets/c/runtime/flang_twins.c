/* The native twins of library functions that are too large to inline. */
#include "flang_inside.h"

#include <math.h>

#define HASH_MULTIPLIER 1000003u
#define WORD_MODULUS 4294967296.0

/* Copy the items of `source` to `place`, and drop it. */
static void transfer(fl_context *cx, const fl_items *items, void *place, fl_list source) {
    memcpy(place, fl_list_items(source, items->size), source.length * items->size);
    if (items->dup) items->dup(place, source.length);
    fl_list_drop(cx, source);
}

fl_list fl_list_concatenate(fl_context *cx, const fl_items *items, fl_list left, fl_list right) {
    if (!left.length || !right.length) {
        fl_list_drop(cx, left.length ? right : left);
        return left.length ? left : right;
    }
    if (left.length < right.length && right.buffer->count == 1) {
        right = fl_list_widen(cx, items, right, left.length, 0);
        right.buffer->first = right.start -= left.length;
        right.length += left.length;
        transfer(cx, items, fl_list_items(right, items->size), left);
        return right;
    }
    left = fl_list_widen(cx, items, left, 0, right.length);
    transfer(cx, items, (char *)fl_list_items(left, items->size) + left.length * items->size,
             right);
    left.buffer->last += right.length;
    left.length += right.length;
    return left;
}

fl_list fl_list_slice(fl_list list, double first, double last) {
    first = first < 1 ? 1 : -fl_floor(-first);
    last = last > list.length ? list.length : fl_floor(last);
    if (!(first <= last)) return (fl_list){list.buffer, list.start, 0};
    return (fl_list){list.buffer, list.start + (uint32_t)first - 1, (uint32_t)(last - first) + 1};
}

fl_list fl_list_copy(fl_context *cx, const fl_items *items, fl_list list) {
    fl_list copy = fl_list_room(cx, items, list.length);
    copy.buffer->last = copy.length = list.length;
    transfer(cx, items, fl_list_items(copy, items->size), list);
    return copy;
}

fl_list fl_list_positions(fl_context *cx, size_t count) {
    fl_list list = fl_list_room(cx, &fl_number_items, count);
    while (list.length < count) list = FL_PUSH(double, list, list.length + 1.0);
    return list;
}

/* UTF-8 sorts by code point. */
double fl_text_compare(fl_text left, fl_text right) {
    int order = memcmp(left.bytes, right.bytes, left.size < right.size ? left.size : right.size);
    return order ? (order > 0) - (order < 0) : (left.size > right.size) - (left.size < right.size);
}

double fl_text_hash(fl_text text) {
    uint32_t mixed = 0;
    for (; text.size; text = fl_text_rest(text)) {
        mixed = (mixed + fl_character_code(text.bytes)) * HASH_MULTIPLIER;
    }
    return mixed * HASH_MULTIPLIER;
}

double fl_text_find(fl_context *cx, fl_text text, fl_text sought, double start) {
    start = start < 1 ? 1 : -fl_floor(-start);
    if (!(start + sought.length <= text.length + 1.0)) return 0;
    if (!sought.size) return start;
    fl_bool is_ascii = text.size == text.length;
    size_t index = (size_t)start - 1;
    const char *from = text.bytes + (is_ascii ? index : fl_text_seek(cx, &text, index));
    const char *found = fl_find_bytes(from, text.bytes + text.size, sought);
    if (!found) return 0;
    size_t size = (size_t)(found - from);
    return start + (is_ascii ? size : fl_text_view(from, size).length);
}

double fl_square_root(double number) {
    return number < 0 ? NAN : sqrt(number);
}

uint32_t fl_word_slowly(double number) {
    return isfinite(number) ? (uint32_t)(int64_t)fmod(fl_floor(number), WORD_MODULUS) : 0;
}
