/* Strings: finding a character, joining, splitting, and UTF-8. */
#include "flang_inside.h"

#define FAR 256
#define FEW 16
#define SHORT 12 /* Bytes. */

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

static char *bytes_of(fl_buffer *buffer) { return (char *)buffer + sizeof *buffer; }

/* A string whose bytes are yet to be written. */
static fl_text new_text(fl_context *cx, size_t front, size_t size, size_t back, size_t length) {
    fl_buffer *buffer = fl_buffer_new(cx, &fl_byte_items, front + size + back);
    buffer->first = (uint32_t)front;
    buffer->last = (uint32_t)(front + size);
    return (fl_text){bytes_of(buffer) + front, buffer, (uint32_t)size, (uint32_t)length};
}

fl_text fl_new_text(fl_context *cx, size_t size, size_t length) {
    return new_text(cx, 0, size, 0, length);
}

/* Most pieces are short, and two moves that overlap then cost less than a call. */
static inline char *put(char *place, fl_text text) {
    size_t size = text.size;
    if (size > 16) {
        memcpy(place, text.bytes, size);
    } else if (size >= 8) {
        memcpy(place, text.bytes, 8);
        memcpy(place + size - 8, text.bytes + size - 8, 8);
    } else if (size >= 4) {
        memcpy(place, text.bytes, 4);
        memcpy(place + size - 4, text.bytes + size - 4, 4);
    } else if (size) {
        place[0] = text.bytes[0];
        place[size / 2] = text.bytes[size / 2];
        place[size - 1] = text.bytes[size - 1];
    }
    return place + size;
}

/* How many bytes may be written just before, or just after, a string. */
static size_t room_beside(fl_context *cx, fl_text text, fl_bool is_after) {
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

static inline fl_text grown_back(fl_context *cx, fl_text left, fl_text right) {
    put((char *)left.bytes + left.size, right);
    left.owner->last += right.size;
    fl_text_drop(cx, right);
    return (fl_text){left.bytes, left.owner, left.size + right.size, left.length + right.length};
}

FL_APART static fl_text concat_slowly(fl_context *cx, fl_text left, fl_text right) {
    size_t size = (size_t)left.size + right.size;
    uint32_t length = left.length + right.length;
    if (room_beside(cx, left, 1) >= right.size) return grown_back(cx, left, right);
    if (room_beside(cx, right, 0) >= left.size) {
        put((char *)right.bytes - left.size, left);
        right.owner->first -= left.size;
        fl_text_drop(cx, left);
        return (fl_text){right.bytes - left.size, right.owner, (uint32_t)size, length};
    }
    fl_bool grows_back = left.size >= right.size;
    size_t room = size < 2 * SHORT ? SHORT : size / 2;
    size_t front = fl_spare_room(room, !grows_back, room_beside(cx, left, 0));
    size_t back = fl_spare_room(room, grows_back, room_beside(cx, right, 1));
    fl_text joined = new_text(cx, front, size, back, length);
    put(put((char *)joined.bytes, left), right);
    fl_text_drop(cx, left);
    fl_text_drop(cx, right);
    return joined;
}

fl_text fl_text_concat(fl_context *cx, fl_text left, fl_text right) {
    if (!left.size || !right.size) {
        fl_text_drop(cx, left.size ? right : left);
        return left.size ? left : right;
    }
    fl_buffer *buffer = left.owner;
    fl_bool is_last = buffer && left.bytes + left.size == bytes_of(buffer) + buffer->last;
    fl_bool fits = is_last && right.size <= buffer->capacity - buffer->last;
    return fits ? grown_back(cx, left, right) : concat_slowly(cx, left, right);
}

static inline fl_text join(fl_context *cx, size_t count, const fl_text *parts, fl_text separator) {
    if (count <= 1) return count ? fl_text_dup(parts[0]) : FL_TEXT("");
    uint64_t size = (uint64_t)(count - 1) * separator.size, length = (count - 1) * separator.length;
    for (size_t i = 0; i < count; i++) {
        size += parts[i].size;
        length += parts[i].length;
    }
    fl_text joined =
        new_text(cx, 0, size < UINT32_MAX ? (size_t)size : UINT32_MAX, 0, (size_t)length);
    char *place = put((char *)joined.bytes, parts[0]);
    for (size_t i = 1; i < count; i++) {
        place = put(separator.size ? put(place, separator) : place, parts[i]);
    }
    return joined;
}

fl_text fl_text_join(fl_context *cx, fl_list parts, fl_text separator) {
    return join(cx, parts.length, FL_ITEMS(fl_text, parts), separator);
}

fl_text fl_text_join_parts(fl_context *cx, size_t count, const fl_text *parts) {
    return join(cx, count, parts, FL_TEXT(""));
}

/* The first few bytes are tried here, since most searches end sooner than a call could. */
static inline const char *find_byte(const char *start, const char *end, char sought) {
    for (const char *near = end - start > SHORT ? start + SHORT : end; start < near; start++) {
        if (*start == sought) return start;
    }
    return start < end ? memchr(start, sought, (size_t)(end - start)) : NULL;
}

const char *fl_find_bytes(const char *start, const char *end, fl_text sought) {
    for (; (size_t)(end - start) >= sought.size; start++) {
        start = find_byte(start, end - sought.size + 1, *sought.bytes);
        if (!start || sought.size == 1 || !memcmp(start, sought.bytes, sought.size)) return start;
    }
    return NULL;
}

fl_bool fl_text_search(fl_text text, fl_text sought) {
    return !sought.size || fl_find_bytes(text.bytes, text.bytes + text.size, sought);
}

fl_list fl_text_split(fl_context *cx, fl_text text, fl_text separator) {
    if (!separator.size) fl_fail(cx, "split-empty", 0, NULL);
    fl_list pieces = fl_list_room(cx, &fl_text_items, text.size < SHORT ? 4 : 8);
    const char *start = text.bytes, *end = start + text.size;
    for (;;) {
        const char *found = separator.size == 1 ? find_byte(start, end, *separator.bytes)
                                                : fl_find_bytes(start, end, separator);
        uint32_t size = (uint32_t)((found ? found : end) - start);
        uint32_t length = text.size == text.length ? size : fl_text_view(start, size).length;
        fl_text piece = fl_text_dup((fl_text){start, text.owner, size, length});
        pieces = FL_APPEND(cx, fl_text, &fl_text_items, pieces, piece);
        if (!found) return pieces;
        start = found + separator.size;
    }
}

fl_list fl_text_decompose(fl_context *cx, fl_text text) {
    fl_list letters = fl_list_room(cx, &fl_text_items, text.length);
    if (text.owner) text.owner->count += text.length;
    for (; text.size; text = fl_text_rest(text)) {
        letters = FL_PUSH(fl_text, letters, fl_text_front(text));
    }
    return letters;
}

fl_text fl_text_from_code(fl_context *cx, double number) {
    if (!fl_is_nat(number) || number > 0x10FFFF || (number >= 0xD800 && number <= 0xDFFF)) {
        fl_text shown = fl_number_text(cx, number);
        fl_fail(cx, fl_is_whole(number) ? "code-range" : "code-fraction", 1, &shown);
    }
    uint32_t code = (uint32_t)number, size = code < 0x80      ? 1
                                             : code < 0x800   ? 2
                                             : code < 0x10000 ? 3
                                                              : 4;
    fl_text letter = new_text(cx, 0, size, 0, 1);
    unsigned char *bytes = (unsigned char *)letter.bytes;
    for (uint32_t i = size - 1; i; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3F);
    bytes[0] = (unsigned char)(size == 1 ? code : code | 0xF00u >> size);
    return letter;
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

/* A string over UTF-8 that something else keeps. */
fl_text fl_text_view(const char *bytes, size_t size) {
    uint32_t length = (uint32_t)size;
    size_t i = 0;
    for (uint64_t word; size - i >= sizeof word; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        /* A 1 in each byte that starts with the bits 10; the product sums them in the top one. */
        length -= (word >> 7 & ~word >> 6 & ONES) * ONES >> 56;
    }
    while (i < size) length -= is_continuation(bytes[i++]);
    return (fl_text){bytes, NULL, (uint32_t)size, length};
}

fl_text fl_string(const char *terminated) { return fl_text_view(terminated, strlen(terminated)); }

fl_text fl_text_copy(fl_context *cx, const char *bytes, size_t size) {
    if (!size) return FL_TEXT("");
    fl_text text = new_text(cx, 0, size, 0, fl_text_view(bytes, size).length);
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
