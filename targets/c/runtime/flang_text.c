/* Strings: finding a character, joining, splitting, and UTF-8. */
#include "flang_inside.h"

#define FAR 256
#define FEW 16

const fl_items fl_byte_items = {1, NULL, NULL, 0};

static fl_bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

#define ONES UINT64_C(0x0101010101010101)

/* Whether the first eight of so many bytes are all ASCII. */
static fl_bool starts_ascii(const char *bytes, size_t size) {
    uint64_t word;
    if (size < sizeof word) return 0;
    memcpy(&word, bytes, sizeof word);
    return !(word & ONES << 7);
}

/* Whether a few first characters are ASCII, with no loop. It may say no when they are. */
static fl_bool is_ascii_up_to(const fl_text *text, size_t index) {
    static const char high[2 * FEW] = "\200\200\200\200\200\200\200\200"
                                      "\200\200\200\200\200\200\200\200";
    uint64_t words[2], masks[2];
    if (index > FEW || text->size < FEW) return 0;
    memcpy(words, text->bytes, FEW);
    memcpy(masks, high + FEW - index, FEW);
    return !((words[0] & masks[0]) | (words[1] & masks[1]));
}

static size_t distance(size_t left, size_t right) {
    return left < right ? right - left : left - right;
}

static void walk(fl_cursor *cursor, size_t index) {
    const char *bytes = cursor->text.bytes;
    for (; cursor->index < index; cursor->index++) {
        cursor->offset += fl_character_size(bytes + cursor->offset);
    }
    for (; cursor->index > index; cursor->index--) {
        while (is_continuation(bytes[--cursor->offset])) {}
    }
}

/* Walk from the nearest known place. A cursor that is far off is left where it is, since it may
 * belong to another scan of the same string. */
size_t fl_text_seek(fl_context *cx, const fl_text *text, size_t index) {
    if (index <= FL_NEAR) {
        if (is_ascii_up_to(text, index)) return index;
        size_t offset = 0;
        while (index--) offset += fl_character_size(text->bytes + offset);
        return offset;
    }
    fl_state *state = fl_state_of(cx);
    fl_bool is_late = index > text->length / 2;
    fl_cursor end = {*text, is_late ? text->length : 0, is_late ? text->size : 0}, *cursor = &end;
    size_t gap = distance(end.index, index);
    for (size_t i = 0; i < FL_CURSORS && gap > FL_NEAR; i++) {
        fl_cursor *each = &state->cursors[i];
        if (each->text.bytes != text->bytes || distance(each->index, index) >= gap) continue;
        cursor = each;
        gap = distance(each->index, index);
    }
    if (gap > (cursor == &end ? FL_NEAR : FAR)) {
        fl_cursor start = *cursor;
        cursor = &state->cursors[state->next_cursor++ % FL_CURSORS];
        *cursor = start;
    }
    walk(cursor, index);
    return cursor->offset;
}

/* Called before the bytes of a buffer change. */
void fl_forget_cursors(fl_context *cx, const fl_buffer *owner) {
    if (!fl_may_have_cursor(cx, owner)) return;
    for (fl_cursor *cursor = fl_state_of(cx)->cursors, *end = cursor + FL_CURSORS; cursor < end;
         cursor++) {
        if (cursor->text.owner == owner) cursor->text = (fl_text){NULL, NULL, 0, 0};
    }
}

static char *bytes_of(fl_buffer *buffer) { return (char *)(buffer + 1); }

/* How many bytes may be written just before, or just after, a string. */
FL_INLINE size_t room_beside(fl_context *cx, fl_text text, fl_bool is_after) {
    fl_buffer *buffer = text.owner;
    if (!buffer) return 0;
    uint32_t start = (uint32_t)(text.bytes - bytes_of(buffer)), end = start + text.size;
    if (buffer->count == 1 && (buffer->first != start || buffer->last != end)) {
        fl_forget_cursors(cx, buffer);
        buffer->first = start;
        buffer->last = end;
    }
    if (is_after) return buffer->last == end ? buffer->capacity - end : 0;
    return buffer->first == start ? start : 0;
}

/* What a new string that is likely to grow at one end leaves free there. */
static size_t growing_room(size_t size, fl_bool grows, size_t present) {
    return fl_spare_room(size < 2 * FL_SHORT ? FL_SHORT : size / 2, grows, present);
}

/* Whether so many bytes may be written after a string. A huge one with one owner is given room. */
FL_INLINE fl_bool makes_room(fl_context *cx, fl_text *text, size_t added) {
    if (!text->owner) return 0;
    if (room_beside(cx, *text, 1) >= added) return 1;
    uint64_t size = (uint64_t)text->size + added, capacity = size + size / 2;
    fl_bool is_own = text->owner->count == 1 && !text->owner->first;
    if (text->size <= FL_LARGEST_SPARE || !is_own || capacity >= INT32_MAX) return 0;
    fl_forget_cursors(cx, text->owner);
    text->owner = fl_enlarge_block(cx, text->owner, sizeof(fl_buffer) + (size_t)capacity);
    text->owner->capacity = (uint32_t)capacity;
    text->bytes = bytes_of(text->owner);
    return 1;
}

FL_INLINE fl_bytes grown_back(fl_context *cx, fl_text left, fl_text right) {
    fl_put_after(left, right);
    fl_owner_drop(cx, right.owner);
    return (fl_bytes){left.bytes, left.owner};
}

FL_APART static fl_bytes concat_slowly(fl_context *cx, fl_bytes first, fl_bytes second,
                                       uint64_t sizes) {
    fl_text left = {first.start, first.owner, (uint32_t)sizes, 0};
    fl_text right = {second.start, second.owner, (uint32_t)(sizes >> 32), 0};
    if (!left.size || !right.size) {
        fl_owner_drop(cx, left.size ? right.owner : left.owner);
        return left.size ? first : second;
    }
    if (makes_room(cx, &left, right.size)) return grown_back(cx, left, right);
    if (room_beside(cx, right, 0) >= left.size) {
        fl_put((char *)right.bytes - left.size, left);
        right.owner->first -= left.size;
        fl_owner_drop(cx, left.owner);
        return (fl_bytes){right.bytes - left.size, right.owner};
    }
    size_t size = (size_t)left.size + right.size;
    size_t front = growing_room(size, left.size < right.size, room_beside(cx, left, 0));
    size_t back = growing_room(size, left.size >= right.size, room_beside(cx, right, 1));
    fl_text joined = fl_new_text(cx, front, size, back, 0);
    fl_put(fl_put((char *)joined.bytes, left), right);
    fl_owner_drop(cx, left.owner);
    fl_owner_drop(cx, right.owner);
    return (fl_bytes){joined.bytes, joined.owner};
}

fl_bytes fl_bytes_concat(fl_context *cx, fl_bytes first, fl_bytes second, uint64_t sizes) {
    fl_text left = {first.start, first.owner, (uint32_t)sizes, 0};
    fl_text right = {second.start, second.owner, (uint32_t)(sizes >> 32), 0};
    fl_bool fits = fl_has_room_after(left, right.size);
    return fits ? grown_back(cx, left, right) : concat_slowly(cx, first, second, sizes);
}

fl_bytes fl_bytes_join(fl_context *cx, size_t count, const fl_text *parts, uint64_t *sizes) {
    if (count <= 1) return fl_unsized(count ? fl_text_dup(*parts) : FL_TEXT(""), sizes);
    fl_text joined = fl_text_room(cx, fl_total_size(count, parts));
    return fl_unsized(fl_put_all_after(joined, count, parts), sizes);
}

/* `sizes` comes with those of the separator. */
fl_bytes fl_bytes_between(fl_context *cx, fl_list list, const char *separator, uint64_t *sizes) {
    const fl_text *parts = FL_ITEMS(fl_text, list);
    fl_text gap = fl_sized((fl_bytes){separator, NULL}, sizes);
    if (list.length <= 1 || !gap.size) return fl_bytes_join(cx, list.length, parts, sizes);
    uint64_t size = fl_total_size(list.length, parts) + (uint64_t)(list.length - 1) * gap.size;
    fl_text joined = fl_put_after(fl_text_room(cx, size), *parts);
    for (uint32_t i = 1; i < list.length; i++) {
        joined = fl_put_all_after(fl_put_after(joined, gap), 1, parts + i);
    }
    return fl_unsized(joined, sizes);
}

/* So a template that starts with the string that it builds takes amortised constant time. */
fl_bytes fl_bytes_extend(fl_context *cx, size_t count, const fl_text *parts, uint64_t *sizes) {
    fl_text first = {parts->bytes, parts->owner, parts->size, parts->length};
    uint64_t added = fl_total_size(count - 1, parts + 1), size = first.size + added;
    if (size < UINT32_MAX && makes_room(cx, &first, (size_t)added)) {
        return fl_unsized(fl_put_all_after(first, count - 1, parts + 1), sizes);
    }
    fl_text joined = fl_text_room(cx, size + growing_room(first.size, 1, 0));
    joined = fl_put_all_after(joined, count, parts);
    fl_owner_drop(cx, first.owner);
    return fl_unsized(joined, sizes);
}

/* Most strings are short, and two reads that overlap then cost less than `memcmp`. */
fl_bool fl_bytes_equal(const char *left, const char *right, size_t size) {
    if (size > 16) return !memcmp(left, right, size);
    if (size >= 8) return !memcmp(left, right, 8) && !memcmp(left + size - 8, right + size - 8, 8);
    if (size >= 4) return !memcmp(left, right, 4) && !memcmp(left + size - 4, right + size - 4, 4);
    return !size || (*left == *right && left[size / 2] == right[size / 2] &&
                     left[size - 1] == right[size - 1]);
}

/* What is sought is not empty. */
const char *fl_find_bytes(const char *start, const char *end, const char *sought, size_t size) {
    for (; (size_t)(end - start) >= size; start++) {
        if (*start != *sought) start = memchr(start, *sought, (size_t)(end - start) - size + 1);
        if (!start || size == 1 || fl_bytes_equal(start, sought, size)) return start;
    }
    return NULL;
}

/* The pieces take their references to the text all at once. */
FL_INLINE fl_list split(fl_context *cx, fl_text text, fl_text separator) {
    fl_list pieces = fl_new_list(cx, &fl_text_items, text.size < FL_SHORT ? 4 : 8);
    uint32_t room = pieces.buffer->capacity;
    for (uint64_t offset = 0; offset <= text.size;) {
        if (pieces.length == room) {
            pieces = fl_list_widen(cx, &fl_text_items, pieces, 0, 1);
            room = pieces.buffer->capacity;
        }
        pieces = FL_PUSH(fl_text, pieces, fl_text_piece(text, separator, &offset));
    }
    if (text.owner) text.owner->count += pieces.length;
    return pieces;
}

fl_list fl_words_split(fl_context *cx, FL_IN_WORDS(text), const char *separator, uint32_t size) {
    FL_FROM_WORDS(text);
    if (!size) fl_fail(cx, "split-empty", 0, NULL);
    if (size == 1) return split(cx, text, (fl_text){separator, NULL, 1, 1});
    return split(cx, text, (fl_text){separator, NULL, size, 0});
}

fl_list fl_text_decompose(fl_context *cx, fl_text text) {
    fl_list letters = fl_list_room(cx, &fl_text_items, text.length);
    if (text.owner) text.owner->count += text.length;
    for (; text.size; text = fl_text_rest(text)) {
        letters = FL_PUSH(fl_text, letters, fl_text_front(text));
    }
    return letters;
}

#define LETTER(code) \
    {(code) < 0x80 ? (code) & 0x7F : 0xC0 | (code) >> 6, 0x80 | ((code) & 0x3F)}
#define LETTERS_4(code) LETTER(code), LETTER(code + 1), LETTER(code + 2), LETTER(code + 3)
#define LETTERS_16(code) \
    LETTERS_4(code), LETTERS_4(code + 4), LETTERS_4(code + 8), LETTERS_4(code + 12)
#define LETTERS_64(code) \
    LETTERS_16(code), LETTERS_16(code + 16), LETTERS_16(code + 32), LETTERS_16(code + 48)
#define LETTERS_256(code) \
    LETTERS_64(code), LETTERS_64(code + 64), LETTERS_64(code + 128), LETTERS_64(code + 192)

/* The characters up to the end of Cyrillic need no memory. */
static const unsigned char early_letters[][2] = {
    LETTERS_256(0), LETTERS_256(256), LETTERS_256(512), LETTERS_256(768), LETTERS_256(1024)};

FL_APART static fl_bytes late_letter(fl_context *cx, double number) {
    if (!fl_is_nat(number) || number > 0x10FFFF || (number >= 0xD800 && number <= 0xDFFF)) {
        fl_text shown = fl_number_text(cx, number);
        fl_fail(cx, fl_is_whole(number) ? "code-range" : "code-fraction", 1, &shown);
    }
    uint32_t code = (uint32_t)number, size = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    fl_text letter = fl_new_text(cx, 0, size, 0, 1);
    unsigned char *bytes = (unsigned char *)letter.bytes;
    for (uint32_t i = size - 1; i; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3F);
    bytes[0] = (unsigned char)(code | 0xF00u >> size);
    return (fl_bytes){letter.bytes, letter.owner};
}

/* Adding 0 turns -0 into 0. */
fl_bytes fl_bytes_from_code(fl_context *cx, double number) {
    uint64_t code = fl_count_of(number + 0.0);
    if (code >= sizeof early_letters / sizeof *early_letters) return late_letter(cx, number);
    return (fl_bytes){(const char *)early_letters[code], NULL};
}

/* How many bytes from the start are whole, well-formed characters. */
size_t fl_valid_utf8(const char *bytes, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t offset = 0;
    while (offset < size) {
        if (starts_ascii(bytes + offset, size - offset)) {
            offset += 8;
            continue;
        }
        while (offset < size && (unsigned char)bytes[offset] < 0x80) offset++;
        if (offset == size) break;
        unsigned char lead = (unsigned char)bytes[offset];
        uint32_t count = fl_character_size(bytes + offset);
        if (lead < 0xC0 || lead > 0xF4 || count > size - offset) break;
        for (uint32_t i = 1; i < count; i++) {
            if (!is_continuation(bytes[offset + i])) return offset;
        }
        uint32_t code = fl_character_code(bytes + offset);
        if (code < least[count] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) break;
        offset += count;
    }
    return offset;
}

uint32_t fl_count_characters(const char *bytes, size_t size) {
    uint32_t length = (uint32_t)size;
    size_t i = 0;
    for (uint64_t word; size - i >= sizeof word; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        /* A 1 in each byte that starts with the bits 10; the product sums them in the top one. */
        length -= (word >> 7 & ~word >> 6 & ONES) * ONES >> 56;
    }
    while (i < size) length -= is_continuation(bytes[i++]);
    return length;
}

fl_text fl_string(const char *terminated) { return fl_text_view(terminated, strlen(terminated)); }

fl_text fl_text_copy(fl_context *cx, const char *bytes, size_t size) {
    if (!size) return FL_TEXT("");
    fl_text text = fl_new_text(cx, 0, size, 0, fl_count_characters(bytes, size));
    memcpy((char *)text.bytes, bytes, size);
    return text;
}

/* `text`, followed by `content` as a JSON string. */
fl_text fl_add_quoted(fl_context *cx, fl_text text, fl_text content) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt",
                      hex[] = "0123456789abcdef";
    const char *done = content.bytes, *end = done + content.size;
    text = fl_text_concat(cx, text, FL_TEXT("\""));
    for (const char *next = done; next < end; next++) {
        unsigned char byte = (unsigned char)*next;
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        const char *known = byte ? strchr(special, byte) : NULL;
        char escape[] = {
            '\\', known ? letters[known - special] : 'u', '0', '0', hex[byte >> 4], hex[byte & 15]};
        text = fl_text_concat(cx, text, fl_text_view(done, (size_t)(next - done)));
        text = fl_text_concat(cx, text, fl_text_view(escape, known ? 2 : 6));
        done = next + 1;
    }
    return fl_text_concat(cx, fl_text_concat(cx, text, fl_text_view(done, (size_t)(end - done))),
                          FL_TEXT("\""));
}

fl_text fl_quote(fl_context *cx, fl_text content) {
    return fl_add_quoted(cx, FL_TEXT(""), content);
}
