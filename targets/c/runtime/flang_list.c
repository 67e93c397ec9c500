/* Buffers, and growing a list at either end in amortised constant time. */
#include "flang_inside.h"

#define MIN_ROOM 3

#define DROP_TEXT(cx, text) fl_owner_drop(cx, (text).owner)

FL_DEFINE_ITEMS_FUNCTIONS(texts, fl_text, fl_text_dup, DROP_TEXT)
FL_DEFINE_ITEMS_FUNCTIONS(data, fl_data, fl_data_dup, fl_data_drop)

const fl_buffer fl_no_items = FL_STATIC_BUFFER(0);
const fl_items fl_number_items = {sizeof(double), NULL, NULL, 0};
const fl_items fl_bool_items = {sizeof(fl_bool), NULL, NULL, 0};
const fl_items fl_tag_items = {sizeof(fl_tag), NULL, NULL, 0};
const fl_items fl_text_items = {sizeof(fl_text), texts_dup, texts_drop, 0};
const fl_items fl_data_items = {sizeof(fl_data), data_dup, data_drop, 1};

static size_t buffer_size(const fl_items *items, size_t capacity) {
    return sizeof(fl_buffer) + capacity * items->size;
}

static char *item_address(fl_buffer *buffer, size_t index) {
    return (char *)buffer + buffer_size(buffer->items, index);
}

fl_buffer *fl_large_buffer(fl_context *cx, const fl_items *items, size_t capacity) {
    if (capacity >= UINT32_MAX || (uint64_t)capacity * items->size > SIZE_MAX / 2) {
        fl_fail(cx, "out-of-memory", 0, NULL);
    }
    size_t size = buffer_size(items, capacity);
    capacity = (fl_block_size(size) - sizeof(fl_buffer)) / items->size;
    fl_buffer *buffer = fl_allocate_slowly(cx, size);
    *buffer = (fl_buffer){.count = 1, .capacity = (uint32_t)capacity, .items = items};
    return buffer;
}

/* Drop the filled items outside `first` to `last` - 1. */
static void trim(fl_context *cx, fl_buffer *buffer, uint32_t first, uint32_t last) {
    if (buffer->items->drop && (first != buffer->first || last != buffer->last)) {
        buffer->items->drop(cx, item_address(buffer, buffer->first), first - buffer->first);
        buffer->items->drop(cx, item_address(buffer, last), buffer->last - last);
    }
    buffer->first = first;
    buffer->last = last;
}

static void free_storage(fl_context *cx, fl_buffer *buffer) {
    fl_cell_free(cx, buffer, buffer_size(buffer->items, buffer->capacity));
}

FL_APART static void free_counted(fl_context *cx, fl_cell *cell) {
    fl_buffer *buffer = (fl_buffer *)(void *)cell;
    buffer->items->drop(cx, item_address(buffer, buffer->first), buffer->last - buffer->first);
    free_storage(cx, buffer);
}

FL_APART static void free_scanned(fl_context *cx, fl_buffer *buffer) {
    fl_forget_cursors(cx, buffer);
    free_storage(cx, buffer);
}

/* Every way ends in a jump, so that the short ones save no registers. */
FL_APART void fl_buffer_free(fl_context *cx, fl_buffer *buffer) {
    if (!buffer->items->drop) {
        fl_bool is_scanned = fl_may_have_cursor(cx, buffer) && buffer->items == &fl_byte_items;
        if (is_scanned) free_scanned(cx, buffer);
        else free_storage(cx, buffer);
    } else if (buffer->items == &fl_text_items) { /* Strings hold nothing that could go deep. */
        free_counted(cx, (fl_cell *)(void *)buffer);
    } else {
        fl_run_freer(cx, (fl_cell *)(void *)buffer, free_counted);
    }
}

void fl_buffer_drop(fl_context *cx, fl_buffer *buffer) { fl_owner_drop(cx, buffer); }

fl_list fl_list_room(fl_context *cx, const fl_items *items, size_t capacity) {
    return fl_new_list(cx, items, capacity);
}

fl_list fl_list_reuse_sole(fl_context *cx, fl_list list) {
    trim(cx, list.buffer, list.start, list.start + list.length);
    list.buffer->last = list.start;
    list.length = 0;
    return fl_list_dup(list);
}

fl_list fl_list_of(fl_context *cx, const fl_items *items, size_t count, const void *values) {
    fl_buffer *buffer = fl_buffer_new(cx, items, count);
    memcpy(item_address(buffer, 0), values, count * items->size);
    buffer->last = (uint32_t)count;
    return (fl_list){buffer, 0, buffer->last};
}

/* The room to leave at one end of a new buffer. An end that is not growing keeps what it had, or
 * growing at both ends in turn would copy every time. */
size_t fl_spare_room(size_t length, size_t wanted, size_t present) {
    if (wanted) return wanted + length + MIN_ROOM;
    return present < length ? present : length;
}

fl_list fl_list_widen(fl_context *cx, const fl_items *items, fl_list list, size_t before,
                      size_t after) {
    fl_buffer *old = list.buffer;
    if (old == &fl_no_items && !before) return fl_list_room(cx, items, after + MIN_ROOM);
    uint32_t end = list.start + list.length;
    if (old->count == 1) trim(cx, old, list.start, end);
    fl_bool fits = before ? list.start == old->first && before <= list.start
                          : end == old->last && after <= old->capacity - end;
    if (fits && old->count && (old->count == 1 || !items->may_hold_own_list)) return list;

    size_t front = fl_spare_room(list.length, before, list.start);
    size_t back = fl_spare_room(list.length, after, old->capacity - end);
    fl_buffer *buffer = fl_buffer_new(cx, items, front + list.length + back);
    buffer->first = (uint32_t)front;
    buffer->last = buffer->first + list.length;
    memcpy(item_address(buffer, front), fl_list_items(list, items->size),
           list.length * items->size);
    if (old->count == 1) {
        free_storage(cx, old);
    } else {
        if (items->dup) items->dup(item_address(buffer, front), list.length);
        fl_buffer_drop(cx, old);
    }
    return (fl_list){buffer, buffer->first, list.length};
}

fl_list fl_make_list(const void *items, size_t count, size_t item_size) {
    fl_bool fits = count < UINT32_MAX && count <= SIZE_MAX / 2 / item_size;
    fl_buffer *buffer = fits ? malloc(sizeof *buffer + count * item_size) : NULL;
    if (!buffer) return (fl_list){NULL, 0, UINT32_MAX};
    *buffer = (fl_buffer)FL_STATIC_BUFFER((uint32_t)count);
    if (count) memcpy(buffer + 1, items, count * item_size);
    return (fl_list){buffer, 0, (uint32_t)count};
}

void fl_free_list(fl_list list) { free(list.buffer); }
