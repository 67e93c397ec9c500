/* Failures. Their wording is in the program's own table, in the language chosen at `emit`. */
#include "flang_inside.h"

#include <errno.h>

const fl_message *fl_find_message(fl_context *cx, const char *key) {
    const fl_message *message = fl_state_of(cx)->program->messages;
    while (strcmp(message->key, key)) message++;
    return message;
}

fl_text fl_render(fl_context *cx, const char *key, size_t count, const fl_text *holes) {
    const char *done = fl_find_message(cx, key)->wording;
    fl_text text = FL_TEXT("");
    for (const char *next = done; (next = strchr(next, '{')); next++) {
        size_t hole = (size_t)(next[1] - '0');
        if (hole >= count || next[2] != '}') continue;
        text = fl_text_concat(cx, text, fl_text_view(done, (size_t)(next - done)));
        text = fl_text_concat(cx, text, fl_text_dup(holes[hole]));
        done = next + 3;
    }
    return fl_text_concat(cx, text, fl_string(done));
}

/* A message with no holes needs no memory, so running out can always be reported. */
void fl_fail(fl_context *cx, const char *key, size_t count, const fl_text *holes) {
    fl_state *state = fl_state_of(cx);
    const fl_message *message = fl_find_message(cx, key);
    state->code = message->code;
    state->message = message->wording;
    state->message_size = strlen(message->wording);
    if (count) {
        fl_text text = fl_render(cx, key, count, holes);
        char *copy = realloc(state->own_message, (size_t)text.size + 1);
        if (!copy) fl_fail(cx, "out-of-memory", 0, NULL);
        memcpy(copy, text.bytes, text.size);
        copy[text.size] = '\0';
        state->message = state->own_message = copy;
        state->message_size = text.size;
    }
    fl_abandon_call(cx);
}

void fl_fail_limit(fl_context *cx, fl_bool is_steps, fl_depth depth, const char *name,
                   uint32_t size) {
    uint64_t limit = is_steps ? fl_state_of(cx)->max_steps : fl_state_of(cx)->max_depth;
    fl_text holes[3] = {fl_text_view(name, size), fl_number_text(cx, (double)limit),
                        fl_number_text(cx, (double)depth)};
    fl_fail(cx, is_steps ? "step-limit" : "depth-limit", 3, holes);
}

void fl_fail_position(fl_context *cx, fl_bool is_list, double position, double length) {
    fl_text holes[2] = {fl_number_text(cx, position), fl_number_text(cx, length)};
    if (fl_is_whole(position)) fl_fail(cx, is_list ? "item-range" : "char-range", 2, holes);
    fl_fail(cx, is_list ? "item-fraction" : "char-fraction", 2, holes);
}

void fl_fail_substring(fl_context *cx, double first, double last, double length) {
    fl_text start = fl_number_text(cx, first), end = fl_number_text(cx, last);
    fl_text size = fl_number_text(cx, length);
    if (!fl_is_whole(first)) fl_fail(cx, "substring-fraction", 2, (fl_text[2]){start, size});
    if (!fl_is_whole(last)) fl_fail(cx, "substring-fraction", 2, (fl_text[2]){end, size});
    if (first < 1 || first > length + 1) {
        fl_fail(cx, "substring-start", 2, (fl_text[2]){start, size});
    }
    fl_fail(cx, "substring-end", 3, (fl_text[3]){end, size, start});
}

fl_text fl_error_cause(fl_context *cx, int error) {
    static const struct { int error; const char *key; } causes[] = {
        {ENOENT, "cause-missing"},         {EACCES, "cause-denied"},
        {EPERM, "cause-denied"},           {EISDIR, "cause-directory"},
        {ENOTDIR, "cause-not-directory"},  {ENOSPC, "cause-full"},
#ifdef EDQUOT
        {EDQUOT, "cause-full"},
#endif
        {ENOSYS, "cause-unsupported"},     {EEXIST, "cause-exists"},
        {ENOTEMPTY, "cause-not-empty"},    {ELOOP, "cause-loop"},
        {ENAMETOOLONG, "cause-long-name"}, {EROFS, "cause-read-only"},
        {EXDEV, "cause-other-device"},     {ENOEXEC, "cause-not-program"}};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        if (causes[i].error == error) return fl_render(cx, causes[i].key, 0, NULL);
    }
    return fl_render(cx, "cause-other", 0, NULL);
}
