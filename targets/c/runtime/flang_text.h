/* What generated code calls on strings. */
#ifndef FLANG_TEXT_H
#define FLANG_TEXT_H

#define FL_SHORT 12 /* Bytes. */
#define FL_FEW_PARTS 12

#define FL_STATIC_TEXT(literal, length) {literal, NULL, sizeof(literal) - 1, length}
#define FL_WIDE(literal, length) ((fl_text)FL_STATIC_TEXT(literal, length))
#define FL_TEXT(literal) FL_WIDE(literal, sizeof(literal) - 1)

/* A whole fl_text would go to a function through the stack, where it is written in narrow moves
 * and copied in wide ones, which stalls. So it is passed as three words. */
#define FL_SIZES(size, length) ((size) | (uint64_t)(length) << 32)
#define FL_WORDS(text) (text).bytes, (text).owner, FL_SIZES((text).size, (text).length)
#define FL_SHARED_WORDS(text) \
    (text).bytes, fl_owner_dup((text).owner), FL_SIZES((text).size, (text).length)
#define FL_LITERAL_WORDS(literal, length) literal, NULL, FL_SIZES(sizeof(literal) - 1, length)
#define FL_IN_WORDS(name) \
    const char *name##__bytes, fl_buffer *name##__owner, uint64_t name##__sizes
#define FL_FROM_WORDS(name)                                                          \
    FL_UNUSED fl_text name = {name##__bytes, name##__owner, (uint32_t)name##__sizes, \
                              (uint32_t)(name##__sizes >> 32)}

/* A string without its sizes, which comes back in two registers. */
typedef struct fl_bytes {
    const char *start;
    fl_buffer *owner;
} fl_bytes;

size_t fl_text_seek(fl_context *cx, const fl_text *text, size_t index);
FL_NO_RETURN void fl_fail_substring(fl_context *cx, double first, double last, double length);
const char *fl_find_bytes(const char *start, const char *end, const char *sought, size_t size);
uint32_t fl_count_characters(const char *bytes, size_t size);
fl_bytes fl_bytes_concat(fl_context *cx, fl_bytes left, fl_bytes right, uint64_t sizes);
fl_bytes fl_bytes_between(fl_context *cx, fl_list parts, const char *separator, uint64_t *sizes);
fl_bytes fl_bytes_join(fl_context *cx, size_t count, const fl_text *parts, uint64_t *sizes);
fl_bytes fl_bytes_extend(fl_context *cx, size_t count, const fl_text *parts, uint64_t *sizes);
fl_bytes fl_bytes_of_number(fl_context *cx, double number, uint64_t *sizes);
fl_bytes fl_bytes_of_whole(fl_context *cx, int64_t number, uint64_t *sizes);
fl_list fl_words_split(fl_context *cx, FL_IN_WORDS(text), const char *separator, uint32_t size);
fl_list fl_text_decompose(fl_context *cx, fl_text text);
fl_bytes fl_bytes_from_code(fl_context *cx, double code);
fl_text fl_text_hash256(fl_context *cx, fl_text text);
double fl_words_to_number(fl_context *cx, FL_IN_WORDS(text));
fl_bool fl_text_is_number(fl_context *cx, fl_text text);
fl_text fl_text_number_refusal(fl_context *cx, fl_text text);

static inline fl_buffer *fl_owner_dup(fl_buffer *owner) {
    if (owner) owner->count++;
    return owner;
}

static inline fl_text fl_text_dup(fl_text text) {
    if (text.owner) text.owner->count++;
    return text;
}

FL_INLINE fl_text fl_sized(fl_bytes bytes, const uint64_t *sizes) {
    return (fl_text){bytes.start, bytes.owner, (uint32_t)*sizes, (uint32_t)(*sizes >> 32)};
}

FL_INLINE fl_text fl_number_text(fl_context *cx, double number) {
    uint64_t sizes;
    return fl_sized(fl_bytes_of_number(cx, number, &sizes), &sizes);
}

FL_INLINE double fl_text_to_number(fl_context *cx, fl_text text) {
    return fl_words_to_number(cx, FL_WORDS(text));
}

FL_INLINE fl_text fl_whole_text(fl_context *cx, int64_t number) {
    uint64_t sizes;
    return fl_sized(fl_bytes_of_whole(cx, number, &sizes), &sizes);
}

/* A string over UTF-8 that something else keeps. */
static inline fl_text fl_text_view(const char *bytes, size_t size) {
    return (fl_text){bytes, NULL, (uint32_t)size, fl_count_characters(bytes, size)};
}

extern const fl_items fl_byte_items;

/* A string whose bytes are yet to be written, with so much room before and after them. */
FL_INLINE fl_text fl_new_text(fl_context *cx, size_t front, size_t size, size_t back,
                              size_t length) {
    fl_buffer *buffer = fl_buffer_new(cx, &fl_byte_items, front + size + back);
    buffer->first = (uint32_t)front;
    buffer->last = (uint32_t)(front + size);
    return (fl_text){(char *)(buffer + 1) + front, buffer, (uint32_t)size, (uint32_t)length};
}

/* An empty string that may grow by so many bytes. Too many cannot be allocated. */
FL_INLINE fl_text fl_text_room(fl_context *cx, uint64_t size) {
    return fl_new_text(cx, 0, 0, size < UINT32_MAX ? (size_t)size : UINT32_MAX, 0);
}

/* Most pieces are short, and two moves that overlap then cost less than a call. */
FL_INLINE char *fl_put(char *place, fl_text text) {
    size_t size = text.size;
    if (size > 16) {
        FL_COPY(place, text.bytes, size);
    } else if (size >= 8) {
        FL_COPY(place, text.bytes, 8);
        FL_COPY(place + size - 8, text.bytes + size - 8, 8);
    } else if (size >= 4) {
        FL_COPY(place, text.bytes, 4);
        FL_COPY(place + size - 4, text.bytes + size - 4, 4);
    } else if (size) {
        place[0] = text.bytes[0];
        place[size / 2] = text.bytes[size / 2];
        place[size - 1] = text.bytes[size - 1];
    }
    return place + size;
}

/* Whether a string ends where its buffer's bytes do, with so many more free after them. */
FL_INLINE fl_bool fl_has_room_after(fl_text text, uint64_t size) {
    fl_buffer *buffer = text.owner;
    fl_bool is_last = buffer && text.bytes + text.size == (char *)(buffer + 1) + buffer->last;
    return is_last && size <= buffer->capacity - buffer->last;
}

/* Into room that is known to be there. Strings often grow by a letter. */
FL_INLINE fl_text fl_put_after(fl_text left, fl_text right) {
    left.owner->last += right.size;
    if (right.size == 1) ((char *)left.bytes)[left.size] = *right.bytes;
    else fl_put((char *)left.bytes + left.size, right);
    return (fl_text){left.bytes, left.owner, left.size + right.size, left.length + right.length};
}

/* The bytes that the parts take. */
FL_INLINE uint64_t fl_total_size(size_t count, const fl_text *parts) {
    uint64_t size = 0;
    FL_UNROLLED for (size_t i = 0; i < count; i++) size += parts[i].size;
    return size;
}

FL_INLINE fl_text fl_put_all_after(fl_text text, size_t count, const fl_text *parts) {
    FL_UNROLLED for (size_t i = 0; i < count; i++) {
        fl_put((char *)text.bytes + text.size, parts[i]);
        text.size += parts[i].size;
        text.length += parts[i].length;
    }
    text.owner->last = (uint32_t)(text.bytes + text.size - (char *)(text.owner + 1));
    return text;
}

/* In a small program each template has a copy of its own, which knows the sizes of its literals. */
FL_INLINE fl_text fl_text_join_parts(fl_context *cx, size_t count, const fl_text *parts) {
    if (FL_INLINES && count > 1 && count <= FL_FEW_PARTS) {
        return fl_put_all_after(fl_text_room(cx, fl_total_size(count, parts)), count, parts);
    }
    uint64_t sizes;
    return fl_sized(fl_bytes_join(cx, count, parts, &sizes), &sizes);
}

/* The same, but it consumes the first part. */
FL_INLINE fl_text fl_text_extend(fl_context *cx, size_t count, const fl_text *parts) {
    fl_bool is_inlined = FL_INLINES && count <= FL_FEW_PARTS;
    if (is_inlined && FL_LIKELY(fl_has_room_after(*parts, fl_total_size(count - 1, parts + 1)))) {
        return fl_put_all_after(*parts, count - 1, parts + 1);
    }
    uint64_t sizes;
    return fl_sized(fl_bytes_extend(cx, count, parts, &sizes), &sizes);
}

FL_INLINE fl_text fl_text_join(fl_context *cx, fl_list parts, fl_text separator) {
    uint64_t sizes = FL_SIZES(separator.size, separator.length);
    return fl_sized(fl_bytes_between(cx, parts, separator.bytes, &sizes), &sizes);
}

FL_INLINE fl_text fl_text_concat(fl_context *cx, fl_text left, fl_text right) {
    fl_bytes both = {left.bytes, left.owner}, second = {right.bytes, right.owner};
    if (FL_INLINES && FL_LIKELY(fl_has_room_after(left, right.size))) {
        fl_put_after(left, right);
        fl_owner_drop(cx, right.owner);
    } else {
        both = fl_bytes_concat(cx, both, second, FL_SIZES(left.size, right.size));
    }
    return (fl_text){both.start, both.owner, left.size + right.size, left.length + right.length};
}

/* `fl_text_concat` for a loop that joins many strings. It borrows `right`. */
FL_INLINE fl_text fl_text_glue(fl_context *cx, fl_text left, fl_text right) {
    if (FL_LIKELY(fl_has_room_after(left, right.size))) return fl_put_after(left, right);
    return fl_text_concat(cx, left, fl_text_dup(right));
}

/* The first few bytes are tried here, since most searches end sooner than a call could. */
FL_INLINE const char *fl_find_soon(const char *start, const char *end, fl_text sought) {
    if (sought.size == 1) {
        const char *near = end - start > FL_SHORT ? start + FL_SHORT : end;
        for (; start < near; start++) {
            if (*start == *sought.bytes) return start;
        }
    }
    return start < end ? fl_find_bytes(start, end, sought.bytes, sought.size) : NULL;
}

/* The piece that starts at a byte offset, which then moves past it and a separator. */
FL_INLINE fl_text fl_text_piece(fl_text text, fl_text separator, uint64_t *offset) {
    const char *start = text.bytes + *offset, *end = text.bytes + text.size;
    const char *found = fl_find_soon(start, end, separator);
    uint32_t size = (uint32_t)((found ? found : end) - start);
    uint32_t length = FL_LIKELY(text.size == text.length) ? size : fl_count_characters(start, size);
    *offset += (uint64_t)size + separator.size;
    return (fl_text){start, text.owner, size, length};
}

FL_INLINE fl_list fl_text_split(fl_context *cx, fl_text text, fl_text separator) {
    return fl_words_split(cx, FL_WORDS(text), separator.bytes, separator.size);
}

fl_bool fl_bytes_equal(const char *left, const char *right, size_t size);

/* The C compiler expands a comparison whose size it knows. */
FL_INLINE fl_bool fl_starts_equal(const char *left, const char *right, uint32_t size) {
    if (FL_IS_CONSTANT(size)) return !FL_COMPARE(left, right, size);
    return size == 1 ? *left == *right : fl_bytes_equal(left, right, size);
}

FL_INLINE fl_bool fl_text_equal(fl_text left, fl_text right) {
    return left.size == right.size && fl_starts_equal(left.bytes, right.bytes, right.size);
}

/* One byte in a short text is found with no branch. */
static inline fl_bool fl_text_contains(fl_text text, fl_text sought) {
    if (sought.size != 1 || text.size > 16) {
        const char *end = text.bytes + text.size;
        return !sought.size || fl_find_bytes(text.bytes, end, sought.bytes, sought.size);
    }
    fl_bool is_found = 0;
    for (uint32_t i = 0; i < text.size; i++) is_found |= text.bytes[i] == *sought.bytes;
    return is_found;
}

static inline fl_bool fl_text_begins_with(fl_text text, fl_text start) {
    if (text.size < start.size || (start.size && *text.bytes != *start.bytes)) return 0;
    return start.size <= 1 || fl_starts_equal(text.bytes, start.bytes, start.size);
}

static inline uint32_t fl_character_size(const char *bytes) {
    unsigned char lead = (unsigned char)*bytes;
    return FL_LIKELY(lead < 0x80) ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

static inline uint32_t fl_character_code(const char *bytes) {
    uint32_t size = fl_character_size(bytes), code = (unsigned char)*bytes;
    if (size > 1) code &= 0x7Fu >> size;
    for (uint32_t i = 1; i < size; i++) code = code << 6 | (bytes[i] & 0x3F);
    return code;
}

static inline fl_text fl_text_from_code(fl_context *cx, double code) {
    fl_bytes letter = fl_bytes_from_code(cx, code);
    return (fl_text){letter.start, letter.owner, fl_character_size(letter.start), 1};
}

static inline fl_text fl_text_front(fl_text text) {
    return (fl_text){text.bytes, text.owner, fl_character_size(text.bytes), 1};
}

/* The character at a byte offset, which then moves past it. */
static inline fl_text fl_text_next(fl_text text, uint32_t *offset) {
    text.bytes += *offset;
    text = fl_text_front(text);
    *offset += text.size;
    return text;
}

static inline fl_text fl_text_rest(fl_text text) {
    uint32_t size = fl_character_size(text.bytes);
    return (fl_text){text.bytes + size, text.owner, text.size - size, text.length - 1};
}

/* The byte at which the character `index`, from 0, starts. */
static inline size_t fl_text_offset(fl_context *cx, fl_text text, size_t index) {
    if (FL_LIKELY(text.size == text.length) || !index) return index;
    return index == text.length ? text.size : fl_text_seek(cx, &text, index);
}

static inline fl_text fl_text_at(fl_context *cx, size_t index, fl_text text) {
    if (FL_LIKELY(text.size == text.length)) return (fl_text){text.bytes + index, text.owner, 1, 1};
    text.bytes += fl_text_offset(cx, text, index);
    return fl_text_front(text);
}

static inline fl_text fl_text_range(fl_context *cx, fl_text text, size_t start, size_t end) {
    size_t from = fl_text_offset(cx, text, start), to = fl_text_offset(cx, text, end);
    return (fl_text){text.bytes + from, text.owner, (uint32_t)(to - from), (uint32_t)(end - start)};
}

static inline fl_text fl_whole_substring(fl_context *cx, fl_text text, int64_t first,
                                         int64_t last) {
    if (!FL_LIKELY(first >= 1 && last >= first - 1 && last <= text.length)) {
        fl_fail_substring(cx, first, last, text.length);
    }
    return fl_text_range(cx, text, first - 1, last);
}

/* Adding 0 turns -0 into 0. */
static inline fl_text fl_text_substring(fl_context *cx, fl_text text, double first, double last) {
    uint64_t start = fl_count_of(first) - 1, end = fl_count_of(last + 0.0);
    if (!FL_LIKELY(start <= end && end <= text.length)) {
        fl_fail_substring(cx, first, last, text.length);
    }
    return fl_text_range(cx, text, start, end);
}

static inline double fl_text_code(fl_context *cx, fl_text text) {
    if (!FL_LIKELY(text.size)) fl_fail(cx, "code-of-empty", 0, NULL);
    return fl_character_code(text.bytes);
}

#endif
