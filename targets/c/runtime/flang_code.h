/* What generated code calls. The fast paths are here, and the rest is in the runtime's files.
 *
 * A function consumes the values that it grows or stores, and borrows the others. */
#ifndef FLANG_CODE_H
#define FLANG_CODE_H

#include "flang_compiler.h"
#include "flang_runtime.h"

#define FL_SMALL_BYTES 512 /* Up to here, blocks come from free lists by the word. */
#define FL_MAX_FREE_DEPTH 64 /* Below this, cells wait in a list, so that freeing needs no stack. */
#define FL_MAX_WHOLE 9007199254740991.0
#define FL_INFINITY_BITS UINT64_C(0x7FF0000000000000) /* Those of a NaN are above, sign aside. */

/* In a large program, inlining every short path would cost the C compiler too much. */
#ifdef FL_SMALL_PROGRAM
#define FL_INLINES 1
#else
#define FL_INLINES 0
#endif

typedef uint64_t fl_depth;
typedef void fl_freer(fl_context *cx, fl_cell *cell);

struct fl_context {
    void *free_lists[FL_SMALL_BYTES / 8 + 1];
    uint64_t steps_left;
    fl_depth deepest;
    uintptr_t stack_limit;
    size_t free_depth;
    fl_bool in_clause;
};

/* Failure and limits */

FL_NO_RETURN void fl_fail(fl_context *cx, const char *key, size_t count, const fl_text *holes);
/* A whole fl_text would go on the stack, and so cost every recursive call a larger frame. */
FL_NO_RETURN void fl_fail_limit(fl_context *cx, fl_bool is_steps, fl_depth depth, const char *name,
                                uint32_t size);
FL_NO_RETURN void fl_fail_position(fl_context *cx, fl_bool is_list, double position, double length);

/* A loop may keep the steps in a local, and so in a register, until it ends. */
FL_INLINE void fl_count_turn(fl_context *cx, uint64_t *steps, fl_depth depth, fl_text name) {
    if (!FL_LIKELY((*steps)--)) fl_fail_limit(cx, 1, depth, name.bytes, name.size);
}

static inline void fl_count_step(fl_context *cx, fl_depth depth, fl_text name) {
    fl_count_turn(cx, &cx->steps_left, depth, name);
}

static inline void fl_check_depth(fl_context *cx, fl_depth depth, fl_text name) {
    if (!FL_LIKELY(depth <= cx->deepest)) fl_fail_limit(cx, 0, depth, name.bytes, name.size);
}

static inline uintptr_t fl_stack_address(void) {
#ifdef __GNUC__
    return (uintptr_t)__builtin_frame_address(0);
#else
    char here;
    return (uintptr_t)&here;
#endif
}

FL_INLINE void fl_check_stack(fl_context *cx) {
    if (!FL_LIKELY(fl_stack_address() > cx->stack_limit)) fl_fail(cx, "host-stack", 0, NULL);
}

/* Cells */

void *fl_allocate_slowly(fl_context *cx, size_t size);
void fl_free_slowly(fl_context *cx, void *block, size_t size);
void fl_free_deep(fl_context *cx, fl_cell *cell, fl_freer *freer);
void fl_run_freer(fl_context *cx, fl_cell *cell, fl_freer *freer);

#ifdef FL_CHECK_HEAP /* Every block then comes from malloc, where a sanitizer can see it. */
#define FL_IS_SMALL(size) 0
#else
#define FL_IS_SMALL(size) ((size) <= FL_SMALL_BYTES)
#endif

FL_INLINE void *fl_allocate(fl_context *cx, size_t size) {
    void *block = FL_IS_SMALL(size) ? cx->free_lists[(size + 7) / 8] : NULL;
    if (!FL_LIKELY(block)) return fl_allocate_slowly(cx, size);
    FL_COPY(&cx->free_lists[(size + 7) / 8], block, sizeof block);
    return block;
}

FL_INLINE void fl_cell_free(fl_context *cx, void *block, size_t size) {
    if (FL_IS_SMALL(size)) {
        FL_COPY(block, &cx->free_lists[(size + 7) / 8], sizeof block);
        cx->free_lists[(size + 7) / 8] = block;
    } else {
        fl_free_slowly(cx, block, size);
    }
}

FL_INLINE fl_cell *fl_box(fl_context *cx, const void *filled, size_t size) {
    return FL_COPY(fl_allocate(cx, size), filled, size);
}

/* GCC would store the fields on the stack and copy them in wider moves, which stalls. */
#ifdef __GNUC__
#define FL_BOX(cx, T, ...) __extension__({        \
    T *fl_made = fl_allocate(cx, sizeof(T));      \
    *fl_made = (T)__VA_ARGS__;                    \
    (fl_cell *)fl_made;                           \
})
#else
#define FL_BOX(cx, T, ...) fl_box(cx, &(T)__VA_ARGS__, sizeof(T))
#endif

static inline fl_cell *fl_cell_dup(fl_cell *cell) {
    if (cell->count) cell->count++;
    return cell;
}

static inline fl_bool fl_cell_is_unique(const fl_cell *cell) { return cell->count == 1; }

static inline void fl_cell_unshare(fl_cell *cell) {
    if (cell->count) cell->count--;
}

/* The copy takes the place of one reference. The caller counts the fields. */
static inline fl_cell *fl_cell_copy(fl_context *cx, fl_cell *cell, size_t size) {
    fl_cell *copy = fl_box(cx, cell, size);
    copy->count = 1;
    fl_cell_unshare(cell);
    return copy;
}

/* Give up a reference, unless it is the last: the caller must then free the cell. */
FL_INLINE fl_bool fl_cell_ends(fl_cell *cell) {
    if (cell->count > 1) cell->count--;
    else if (cell->count) return 1;
    return 0;
}

/* `fl_run_freer` is this as a call. */
FL_INLINE void fl_free_cell(fl_context *cx, fl_cell *cell, fl_freer *freer) {
    if (FL_LIKELY(cx->free_depth < FL_MAX_FREE_DEPTH)) {
        cx->free_depth++;
        freer(cx, cell);
        cx->free_depth--;
    } else {
        fl_free_deep(cx, cell, freer);
    }
}

/* For a freer, where speed is always worth the code. */
FL_INLINE void fl_field_drop(fl_context *cx, fl_cell *cell, fl_freer *freer) {
    if (fl_cell_ends(cell)) fl_free_cell(cx, cell, freer);
}

#if FL_INLINES
#define fl_cell_drop fl_field_drop
#else
static inline void fl_cell_drop(fl_context *cx, fl_cell *cell, fl_freer *freer) {
    if (fl_cell_ends(cell)) fl_run_freer(cx, cell, freer);
}
#endif

static inline fl_bool fl_same(fl_tag left, fl_tag right) { return left == right; }

/* What stands in a cell for a field that has been taken out. Counting passes over it. */
#define FL_BLANK ((void *)&fl_no_items)
#define FL_NO_CASE (-1)

/* Numbers */

double fl_modulo_slowly(double left, double right);

static inline uint64_t fl_number_bits(double number) {
    uint64_t bits;
    FL_COPY(&bits, &number, sizeof number);
    return bits;
}

static inline fl_bool fl_number_equal(double left, double right) {
    uint64_t bits = fl_number_bits(left);
    if (bits == fl_number_bits(right)) return 1;
    if (FL_IS_CONSTANT(right) && right == right) return 0;
    if (FL_LIKELY(bits << 1 <= FL_INFINITY_BITS << 1)) return 0;
    volatile double other = right; /* Or the compiler would test it on the usual way too. */
    return other != other;
}

/* A whole number from 0 to 2^52 as an integer. Any other, -0 included, gives one above 2^52.
 * Adding 2^52 rounds a number into the low bits, with no conversion that could overflow. */
FL_INLINE uint64_t fl_count_of(double number) {
    double raised = number + 0x1p52;
    if (!FL_LIKELY(fl_number_bits(raised - 0x1p52) == fl_number_bits(number))) return UINT64_MAX;
    return fl_number_bits(raised) - fl_number_bits(0x1p52);
}

static inline fl_bool fl_whole_fits(int64_t number, uint64_t limit) {
    return FL_LIKELY((uint64_t)number <= limit);
}

static inline fl_bool fl_fits(double number, uint64_t limit) {
    return FL_LIKELY(fl_count_of(number) <= limit);
}

/* Neither operand of these two is negative. */
static inline int64_t fl_whole_divide(uint64_t left, uint64_t right) { return left / right; }

static inline int64_t fl_whole_modulo(uint64_t left, uint64_t right) {
    fl_bool is_narrow = !FL_IS_CONSTANT(right) && FL_LIKELY((left | right) <= UINT32_MAX);
    return is_narrow ? (uint32_t)left % (uint32_t)right : left % right;
}

#ifdef __clang__
__attribute__((no_sanitize("float-divide-by-zero")))
#endif
static inline double fl_divide(double left, double right) { return left / right; }

/* Whether a number is from +0 to 2^51, and its divisor is a whole one from 1 to 2^51. */
FL_INLINE fl_bool fl_is_small_division(double left, double right) {
    return fl_number_bits(left) <= fl_number_bits(0x1p51) && (fl_count_of(right) - 1) >> 51 == 0;
}

/* A guess at how many whole times a small divisor goes. It stays in doubles, since the way to an
 * integer and back takes longer. The guess is right if it leaves from +0 to under the divisor. */
FL_INLINE double fl_likely_quotient(double left, double right) {
    return (left - (right * 0.5 - 0.25)) * (1 / right) + 0x1.8p52 - 0x1.8p52;
}

FL_INLINE double fl_modulo(double left, double right) {
    if (FL_LIKELY(fl_is_small_division(left, right))) {
        double rest = left - fl_likely_quotient(left, right) * right;
        if (FL_LIKELY(fl_number_bits(rest) < fl_number_bits(right))) return rest;
    }
    return fl_modulo_slowly(left, right);
}

static inline fl_bool fl_is_integer(double number) {
    return number >= -FL_MAX_WHOLE && number <= FL_MAX_WHOLE && (double)(int64_t)number == number;
}

static inline fl_bool fl_is_nat(double number) { return number >= 0 && fl_is_integer(number); }
static inline fl_bool fl_is_weight(double number) { return number >= 0; }

static inline fl_bool fl_is_whole(double number) {
    fl_bool is_huge = number > FL_MAX_WHOLE || number < -FL_MAX_WHOLE;
    return is_huge ? number - number == 0 : fl_is_integer(number);
}

/* The index, from 0, of a position among `length` items or characters. */
FL_INLINE size_t fl_index(fl_context *cx, fl_bool is_list, double position, uint32_t length) {
    uint64_t index = fl_count_of(position) - 1;
    if (!FL_LIKELY(index < length)) fl_fail_position(cx, is_list, position, length);
    return index;
}

FL_INLINE size_t fl_whole_index(fl_context *cx, fl_bool is_list, int64_t position,
                                uint32_t length) {
    uint64_t index = (uint64_t)position - 1;
    if (!FL_LIKELY(index < length)) fl_fail_position(cx, is_list, position, length);
    return index;
}

/* Lists */

extern const fl_buffer fl_no_items;
extern const fl_items fl_number_items, fl_text_items, fl_bool_items, fl_tag_items, fl_data_items;

#define FL_STATIC_BUFFER(n) {.count = 0, .capacity = n, .last = n}
#define FL_STATIC_LIST(holder, n) {(fl_buffer *)&holder, 0, n}
#define FL_CONSTANT_LIST(holder, n) ((fl_list)FL_STATIC_LIST(holder, n))
#define FL_STATIC_EMPTY_LIST FL_STATIC_LIST(fl_no_items, 0)
#define FL_EMPTY_LIST FL_CONSTANT_LIST(fl_no_items, 0)

#define FL_APPEND(cx, T, items, list, item) fl_list_append(cx, items, sizeof(T), list, (T[1]){item})
#define FL_PREPEND(cx, T, items, list, item) \
    fl_list_prepend(cx, items, sizeof(T), list, (T[1]){item})
/* Into room that is known to be there. `list` is read several times. */
#define FL_PUSH_IF(T, list, item, test) \
    (FL_ITEMS(T, list)[(list).length] = (item), fl_list_longer(list, test))
#define FL_PUSH(T, list, item) FL_PUSH_IF(T, list, item, 1)

#define FL_DEFINE_ITEMS_FUNCTIONS(name, T, dup_one, drop_one)                     \
    static void name##_dup(const void *items, size_t count) {                     \
        for (size_t i = 0; i < count; i++) dup_one(((T const *)items)[i]);        \
    }                                                                             \
    static void name##_drop(fl_context *cx, void *items, size_t count) {          \
        for (size_t i = 0; i < count; i++) drop_one(cx, ((T *)items)[i]);         \
    }

void fl_buffer_drop(fl_context *cx, fl_buffer *buffer);
void fl_buffer_free(fl_context *cx, fl_buffer *buffer);

/* A drop with no call unless the buffer ends. */
FL_INLINE void fl_owner_drop(fl_context *cx, fl_buffer *buffer) {
    if (buffer && buffer->count > 1) buffer->count--;
    else if (buffer && buffer->count) fl_buffer_free(cx, buffer);
}

fl_buffer *fl_large_buffer(fl_context *cx, const fl_items *items, size_t capacity);

FL_INLINE fl_buffer *fl_buffer_new(fl_context *cx, const fl_items *items, size_t capacity) {
    size_t size = sizeof(fl_buffer) + capacity * items->size;
    fl_bool is_small = capacity <= FL_SMALL_BYTES && FL_IS_SMALL(size);
    if (!is_small) return fl_large_buffer(cx, items, capacity);
    fl_buffer *buffer = fl_allocate(cx, size);
    *buffer = (fl_buffer){.count = 1, .capacity = (uint32_t)capacity, .items = items};
    return buffer;
}

FL_INLINE fl_list fl_new_list(fl_context *cx, const fl_items *items, size_t capacity) {
    return capacity ? (fl_list){fl_buffer_new(cx, items, capacity), 0, 0} : FL_EMPTY_LIST;
}

#if FL_INLINES
#define FL_DROP fl_owner_drop
#define fl_list_room fl_new_list
#else
#define FL_DROP fl_buffer_drop
fl_list fl_list_room(fl_context *cx, const fl_items *items, size_t capacity);
#endif
#define fl_list_drop(cx, list) FL_DROP(cx, (list).buffer)
#define fl_text_drop(cx, text) FL_DROP(cx, (text).owner)

/* As much room. If nothing else holds the list, that is its own buffer, whose items the caller must
 * then take one by one, each before it writes over it. */
fl_list fl_list_reuse_sole(fl_context *cx, fl_list list);

FL_INLINE fl_list fl_list_reuse(fl_context *cx, const fl_items *items, fl_list list) {
    if (list.buffer->count != 1) return fl_list_room(cx, items, list.length);
    if (items->drop) return fl_list_reuse_sole(cx, list);
    list.buffer->count = 2;
    list.buffer->first = list.buffer->last = list.start;
    return (fl_list){list.buffer, list.start, 0};
}
fl_list fl_list_of(fl_context *cx, const fl_items *items, size_t count, const void *values);
/* The same items, in a buffer where this many more may be written before and after them. */
fl_list fl_list_widen(fl_context *cx, const fl_items *items, fl_list list, size_t before,
                      size_t after);

static inline fl_list fl_list_dup(fl_list list) {
    if (list.buffer->count) list.buffer->count++;
    return list;
}

FL_INLINE fl_list fl_list_longer(fl_list list, uint32_t more) {
    list.length += more;
    list.buffer->last = list.start + list.length;
    return list;
}

FL_INLINE fl_list fl_list_push(size_t size, fl_list list, const void *item) {
    FL_COPY((char *)fl_list_items(list, size) + list.length * size, item, size);
    return fl_list_longer(list, 1);
}

/* How many numbers there are from 1 to `last`. They need no list, but must fit in one. */
static inline uint32_t fl_count_to(fl_context *cx, double last) {
    if (!FL_LIKELY(!(last >= UINT32_MAX))) fl_fail(cx, "out-of-memory", 0, NULL);
    return last >= 1 ? (uint32_t)last : 0;
}

static inline uint32_t fl_whole_count_to(fl_context *cx, int64_t last) {
    if (!FL_LIKELY(last < UINT32_MAX)) fl_fail(cx, "out-of-memory", 0, NULL);
    return last >= 1 ? (uint32_t)last : 0;
}

/* What comes of adding 1 to a number, `steps` times over. */
double fl_count_on_slowly(double number, double steps);

static inline double fl_count_on(double number, double steps) {
    fl_bool is_exact = steps > 0 && number <= UINT32_MAX && fl_is_integer(number);
    return FL_LIKELY(is_exact) ? number + steps : fl_count_on_slowly(number, steps);
}

/* Items that hold nothing need no dropping, so those that a stack has shed are just overwritten. */
static inline fl_list fl_list_append(fl_context *cx, const fl_items *items, size_t size,
                                     fl_list list, const void *item) {
    const fl_buffer *buffer = list.buffer;
    uint32_t end = list.start + list.length;
    fl_bool is_free = FL_LIKELY(end == buffer->last) || !items->drop;
    if (!FL_LIKELY(buffer->count == 1 && is_free && end < buffer->capacity)) {
        list = fl_list_widen(cx, items, list, 0, 1);
    }
    return fl_list_push(size, list, item);
}

static inline fl_list fl_list_prepend(fl_context *cx, const fl_items *items, size_t size,
                                      fl_list list, const void *item) {
    fl_bool is_free = FL_LIKELY(list.start == list.buffer->first) || !items->drop;
    if (!FL_LIKELY(list.buffer->count == 1 && is_free && list.start)) {
        list = fl_list_widen(cx, items, list, 1, 0);
    }
    list.buffer->first = --list.start;
    list.length++;
    FL_COPY(fl_list_items(list, size), item, size);
    return list;
}

FL_INLINE double fl_latest(fl_list list) {
    return list.length ? FL_ITEMS(double, list)[list.length - 1] : 0;
}

/* `latest` is the list's last number, from a register. */
FL_INLINE double fl_recall(fl_list list, size_t index, double latest) {
    return FL_LIKELY(index + 1 == list.length) ? latest : FL_ITEMS(double, list)[index];
}

static inline fl_list fl_list_rest(fl_list list) {
    return (fl_list){list.buffer, list.start + 1, list.length - 1};
}

static inline fl_list fl_list_with_head(fl_context *cx, fl_list list) {
    if (!FL_LIKELY(list.length)) fl_fail(cx, "head-empty", 0, NULL);
    return list;
}

static inline fl_list fl_list_tail(fl_context *cx, fl_list list) {
    if (!FL_LIKELY(list.length)) fl_fail(cx, "tail-empty", 0, NULL);
    return fl_list_rest(list);
}

/* Data */

fl_data fl_data_dup(fl_data data);
void fl_data_drop(fl_context *cx, fl_data data);
fl_bool fl_data_is_null(fl_data data);
fl_bool fl_data_equal(fl_context *cx, fl_data left, fl_data right);
fl_text fl_data_text(fl_context *cx, fl_data data);
fl_data fl_enclose(fl_context *cx, const fl_type *type, const void *value);
fl_bool fl_outside_equal(fl_context *cx, const fl_type *type, const void *left, const void *right);

#include "flang_text.h"
#include "flang_twins.h"

#endif
