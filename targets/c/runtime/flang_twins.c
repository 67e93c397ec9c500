/* The native twins of library functions that are too large to inline. */
#include "flang_inside.h"

#include <math.h>

#define HASH_SQUARE (FL_HASH_MULTIPLIER * FL_HASH_MULTIPLIER)
#define HASH_CUBE (HASH_SQUARE * FL_HASH_MULTIPLIER)
#define EARLY_BYTES 8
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

fl_list fl_list_slice_slowly(fl_list list, double first, double last) {
    first = first < 1 ? 1 : -fl_floor(-first);
    last = last > list.length ? list.length : fl_floor(last);
    return first <= last ? fl_whole_slice(list, first, last) : fl_whole_slice(list, 1, 0);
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

/* Room for the numbers that lie from 0 to `distance`, one apart, as a list of that length. */
static fl_list list_to_fill(fl_context *cx, const fl_items *items, double distance) {
    if (!(distance >= 0)) return FL_EMPTY_LIST;
    uint32_t count = distance < UINT32_MAX ? (uint32_t)distance + 1 : UINT32_MAX;
    fl_list list = fl_list_room(cx, items, count);
    list.buffer->last = list.length = count;
    return list;
}

fl_list fl_list_numbers(fl_context *cx, double start, double end) {
    fl_list list = list_to_fill(cx, &fl_number_items, end - start);
    for (uint32_t i = 0; i < list.length; i++) FL_ITEMS(double, list)[i] = start++;
    return list;
}

/* The filled part doubles with each copy. */
fl_list fl_list_repeat(fl_context *cx, const fl_items *items, const void *item, double count) {
    fl_list list = list_to_fill(cx, items, count - 1);
    if (!list.length) return list;
    char *place = memcpy(fl_list_items(list, items->size), item, items->size);
    for (size_t done = items->size, size = list.length * done; done < size; done *= 2) {
        memcpy(place + done, place, done < size - done ? done : size - done);
    }
    if (items->dup) items->dup(place, list.length);
    return list;
}

/* UTF-8 sorts by code point. Most strings differ sooner than `memcmp` could be called. */
int fl_bytes_compare(const char *left, uint32_t left_size, const char *right, uint32_t right_size) {
    uint32_t size = left_size < right_size ? left_size : right_size, same = 0;
    for (; same < size && same < EARLY_BYTES; same++) {
        if (left[same] != right[same]) return (uint8_t)left[same] < (uint8_t)right[same] ? -1 : 1;
    }
    int order = same < size ? memcmp(left + same, right + same, size - same) : 0;
    return order ? (order > 0) - (order < 0) : (left_size > right_size) - (left_size < right_size);
}

uint32_t fl_bytes_hash(const char *bytes, uint32_t size, uint32_t length) {
    fl_text text = {bytes, NULL, size, length};
    uint32_t mixed = 0;
    if (text.size && text.size == text.length) {
        /* Four steps at once, so that three of the products need not wait for the one before. The
         * odd characters go first, with no branch: what is not one of them is multiplied by 0. */
        static const uint32_t powers[] = {0, 0, 0, FL_HASH_MULTIPLIER, HASH_SQUARE, HASH_CUBE};
        const uint8_t *codes = (const uint8_t *)text.bytes, *end = codes + text.size;
        uint32_t odd = text.size % 4;
        mixed = codes[0] * powers[odd + 2] + codes[odd / 2] * powers[odd + 1] +
                codes[odd / 2 + odd / 3] * powers[odd];
        for (codes += odd; codes < end; codes += 4) {
            mixed = (mixed + codes[0]) * (HASH_CUBE * FL_HASH_MULTIPLIER) + codes[1] * HASH_CUBE +
                    codes[2] * HASH_SQUARE + codes[3] * FL_HASH_MULTIPLIER;
        }
        return mixed * FL_HASH_MULTIPLIER;
    }
    for (; text.size; text = fl_text_rest(text)) {
        mixed = (mixed + fl_character_code(text.bytes)) * FL_HASH_MULTIPLIER;
    }
    return mixed * FL_HASH_MULTIPLIER;
}

double fl_text_find(fl_context *cx, fl_text text, fl_text sought, double start) {
    start = start < 1 ? 1 : -fl_floor(-start);
    if (!(start + sought.length <= text.length + 1.0)) return 0;
    if (!sought.size) return start;
    fl_bool is_ascii = text.size == text.length;
    size_t index = (size_t)start - 1;
    const char *from = text.bytes + (is_ascii ? index : fl_text_seek(cx, &text, index));
    const char *found = fl_find_soon(from, text.bytes + text.size, sought);
    if (!found) return 0;
    size_t size = (size_t)(found - from);
    return start + (is_ascii ? size : fl_count_characters(from, size));
}

double fl_square_root_slowly(double number) { return number < 0 ? NAN : sqrt(number); }

uint32_t fl_word_slowly(double number) {
    return isfinite(number) ? (uint32_t)(int64_t)fmod(fl_floor(number), WORD_MODULUS) : 0;
}
