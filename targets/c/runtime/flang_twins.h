/* The native twins of library functions. Each equals the flang body that defines it. */
#ifndef FLANG_TWINS_H
#define FLANG_TWINS_H

fl_list fl_list_concatenate(fl_context *cx, const fl_items *items, fl_list left, fl_list right);
fl_list fl_list_slice_slowly(fl_list list, double first, double last);
fl_list fl_list_copy(fl_context *cx, const fl_items *items, fl_list list);
fl_list fl_list_positions(fl_context *cx, size_t count);
fl_list fl_list_numbers(fl_context *cx, double start, double end);
fl_list fl_list_repeat(fl_context *cx, const fl_items *items, const void *item, double count);
int fl_bytes_compare(const char *left, uint32_t left_size, const char *right, uint32_t right_size);
uint32_t fl_bytes_hash(const char *bytes, uint32_t size, uint32_t length);
double fl_text_find(fl_context *cx, fl_text text, fl_text sought, double start);
double fl_square_root_slowly(double number);
uint32_t fl_word_slowly(double number);

#define FL_HASH_MULTIPLIER 1000003u
#define FL_FORGET(cx, value) (void)(value)

/* «Replace item» for one type, so that an item is stored and dropped without a call. */
#define FL_DEFINE_REPLACE(name, T, drop_one)                                                \
    FL_INLINE fl_list name(fl_context *cx, const fl_items *items, fl_list list,             \
                           uint64_t index, T item) {                                        \
        if (!FL_LIKELY(index < list.length)) {                                              \
            drop_one(cx, item);                                                             \
            return list;                                                                    \
        }                                                                                   \
        if (!FL_LIKELY(list.buffer->count == 1)) list = fl_list_copy(cx, items, list);      \
        T *place = (T *)fl_list_items(list, sizeof(T)) + index;                             \
        drop_one(cx, *place);                                                               \
        *place = item;                                                                      \
        return list;                                                                        \
    }

FL_INLINE double fl_text_hash(fl_text text) {
    if (text.size == 1) return (uint8_t)*text.bytes * (FL_HASH_MULTIPLIER * FL_HASH_MULTIPLIER);
    return fl_bytes_hash(text.bytes, text.size, text.length);
}

FL_INLINE double fl_text_compare(fl_text left, fl_text right) {
    return fl_bytes_compare(left.bytes, left.size, right.bytes, right.size);
}

static inline double fl_floor(double number) {
    if (FL_LIKELY(number > 0 && number < FL_MAX_WHOLE)) return (double)(int64_t)number;
    if (!(number > -FL_MAX_WHOLE && number < FL_MAX_WHOLE) || number == 0) return number;
    double whole = (double)(int64_t)number;
    return whole > number ? whole - 1 : whole;
}

/* A ratio that leaves nearly the whole divisor may be rounded up to the next whole number. */
FL_INLINE double fl_floor_ratio(double left, double right) {
    if (FL_LIKELY(fl_is_small_division(left, right))) {
        double quotient = fl_likely_quotient(left, right), rest = left - quotient * right;
        if (FL_LIKELY(fl_number_bits(rest) <= fl_number_bits(right - 1))) return quotient;
    }
    return fl_floor(fl_divide(left, right));
}

static inline double fl_square_root(double number) {
#ifdef __GNUC__
    if (FL_LIKELY(number >= 0)) return __builtin_sqrt(number);
#endif
    return fl_square_root_slowly(number);
}

static inline fl_list fl_whole_slice(fl_list list, int64_t first, int64_t last) {
    if (first < 1) first = 1;
    if (last > list.length) last = list.length;
    if (first > last) return (fl_list){list.buffer, list.start, 0};
    return (fl_list){list.buffer, list.start + (uint32_t)first - 1, (uint32_t)(last - first) + 1};
}

static inline fl_list fl_list_slice(fl_list list, double first, double last) {
    uint64_t start = fl_count_of(first), end = fl_count_of(last);
    fl_bool is_plain = FL_INLINES && FL_LIKELY((start | end) <= UINT32_MAX);
    return is_plain ? fl_whole_slice(list, start, end) : fl_list_slice_slowly(list, first, last);
}

static inline uint32_t fl_word(double number) {
    if (FL_LIKELY(number >= 0 && number <= FL_MAX_WHOLE)) return (uint32_t)(int64_t)number;
    return fl_word_slowly(number);
}

static inline double fl_bit_and(double left, double right) {
    return fl_word(left) & fl_word(right);
}

static inline double fl_bit_or(double left, double right) {
    return fl_word(left) | fl_word(right);
}

static inline double fl_bit_xor(double left, double right) {
    return fl_word(left) ^ fl_word(right);
}

static inline double fl_shift_left(double word, double count) {
    return count >= 0 && count < 32 ? fl_word(word) << (int)count : 0;
}

static inline double fl_shift_right(double word, double count) {
    return count >= 0 && count < 32 ? fl_word(word) >> (int)count : 0;
}

static inline int64_t fl_whole_shift_left(uint64_t word, uint64_t count) {
    return count < 32 ? (uint32_t)(word << count) : 0;
}

static inline int64_t fl_whole_shift_right(uint64_t word, uint64_t count) {
    return count < 32 ? (uint32_t)word >> count : 0;
}

#endif
