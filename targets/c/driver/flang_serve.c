/* Answer requests until the input ends. A request is judged in a fixed order: its syntax, `fn`,
 * the limits, the values of `args`, and only then the entry. */
#include "flang_driver.h"
#include "flang_system.h"

#define MAX_REQUEST_BYTES ((size_t)256 << 20)

/* `refusal` is the key of the reason why the line could not be kept. */
typedef struct session {
    char *line;
    size_t size, capacity, line_number;
    const char *refusal;
    int read_error, write_error;
} session;

static void keep_byte(session *s, int byte) {
    if (s->size == s->capacity) {
        size_t capacity = s->capacity ? 2 * s->capacity : 4096;
        char *line = s->size < MAX_REQUEST_BYTES ? realloc(s->line, capacity) : NULL;
        if (!line) {
            s->refusal = s->size < MAX_REQUEST_BYTES ? "out-of-memory" : "driver-too-large";
            return;
        }
        s->line = line;
        s->capacity = capacity;
    }
    s->line[s->size++] = (char)byte;
}

static fl_bool read_line(session *s) {
    int byte;
    s->size = 0;
    s->refusal = NULL;
    s->line_number++;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n') {
        if (!s->refusal) keep_byte(s, byte);
    }
    s->read_error = ferror(stdin) ? errno : 0;
    return !s->read_error && (byte != EOF || s->size);
}

/* Of a repeated key, the last counts. */
static fl_data last_member(fl_data request, fl_text name) {
    for (size_t i = request->names.length; i--;) {
        if (fl_text_equal(FL_ITEMS(fl_text, request->names)[i], name)) {
            return FL_ITEMS(fl_data, request->items)[i];
        }
    }
    return NULL;
}

static uint64_t read_limit(fl_context *cx, fl_data request, fl_text key, uint64_t usual) {
    fl_data given = last_member(request, key);
    if (!given) return usual;
    fl_bool has_text = given->head.tag == FL_IS_STRING || given->head.tag == FL_IS_VARIANT;
    fl_bool fits = has_text && given->text.size >= 1 && given->text.size <= 16;
    uint64_t limit = 0;
    for (size_t i = 0; fits && i < given->text.size; i++) {
        fits = given->text.bytes[i] >= '0' && given->text.bytes[i] <= '9';
        limit = limit * 10 + (uint64_t)(given->text.bytes[i] - '0');
    }
    if (!fits || limit > (uint64_t)FL_MAX_WHOLE) fl_fail(cx, "driver-bad-limit", 1, &key);
    return limit;
}

static fl_data read_arguments(fl_context *cx, fl_data request) {
    fl_data given = last_member(request, FL_TEXT("args")), arguments = fl_data_new(cx, FL_IS_LIST);
    if (given && given->head.tag != FL_IS_LIST) fl_fail(cx, "driver-bad-arguments", 0, NULL);
    for (size_t i = 0; given && i < given->items.length; i++) {
        fl_data_add(cx, arguments, fl_read_tagged(cx, FL_ITEMS(fl_data, given->items)[i], 0));
    }
    return arguments;
}

static const fl_function *find_function(fl_context *cx, fl_text name) {
    const fl_program *program = fl_state_of(cx)->program;
    for (size_t i = 0; i < program->function_count; i++) {
        if (fl_text_equal(program->functions[i]->name, name)) return program->functions[i];
    }
    fl_fail(cx, "entry-unknown-function", 1, &name);
}

static void reply(fl_context *cx, session *s, fl_text text) {
    text = fl_text_concat(cx, text, FL_TEXT("}\n"));
    s->write_error = fl_write_all(STDOUT_FILENO, text.bytes, text.size);
    fl_text_drop(cx, text);
    fl_forget_cursors(cx, NULL); /* The next line takes the place of this one's strings. */
}

static void answer(fl_context *cx, void *data) {
    session *s = data;
    const fl_program *program = fl_state_of(cx)->program;
    if (s->refusal) fl_fail(cx, s->refusal, 0, NULL);
    fl_data request = fl_read_request(cx, s->line, s->size),
            name = last_member(request, FL_TEXT("fn"));
    if (!name || name->head.tag != FL_IS_STRING) fl_fail(cx, "driver-no-function", 0, NULL);
    uint64_t steps = read_limit(cx, request, FL_TEXT("steps"), program->max_steps);
    fl_set_limits(cx, steps, read_limit(cx, request, FL_TEXT("depth"), program->max_depth));
    fl_data arguments = read_arguments(cx, request);
    const fl_function *function = find_function(cx, name->text);
    fl_data_drop(cx, request);
    fl_list outcome = fl_enter(cx, function, arguments);
    fl_data value = fl_enclose(cx, function->outcome, fl_list_items(outcome, 0));
    fl_list_drop(cx, outcome);
    reply(cx, s, fl_add_tagged(cx, FL_TEXT("{\"ok\":true,\"value\":"), value));
    fl_data_drop(cx, value);
}

static void answer_failure(fl_context *cx, void *data) {
    const fl_state *state = fl_state_of(cx);
    fl_text text = fl_add_quoted(cx, FL_TEXT("{\"ok\":false,\"code\":"), fl_string(state->code));
    text = fl_text_concat(cx, text, FL_TEXT(",\"message\":"));
    reply(cx, data, fl_add_quoted(cx, text, fl_text_view(state->message, state->message_size)));
}

static void give_up(fl_context *cx, void *data) {
    const session *s = data;
    int error = s->read_error ? s->read_error : s->write_error;
    if (error) {
        fl_text stream = fl_render(cx, s->read_error ? "subject-input" : "subject-output", 0, NULL);
        fl_text holes[2] = {stream, fl_error_cause(cx, error)};
        fl_fail(cx, s->read_error ? "io-read" : "io-write", 2, holes);
    }
    double byte = (double)fl_valid_utf8(s->line, s->size) + 1;
    fl_text holes[2] = {fl_number_text(cx, (double)s->line_number), fl_number_text(cx, byte)};
    fl_fail(cx, "driver-not-text", 2, holes);
}

static fl_bool is_blank(const session *s) {
    size_t count = 0;
    while (count < s->size && memchr(" \t\r", s->line[count], 3)) count++;
    return count == s->size && !s->refusal;
}

int fl_serve(fl_context *cx, FL_UNUSED char **words) {
    session s = {NULL, 0, 0, 0, NULL, 0, 0};
    fl_bool is_sound = 1;
    fl_state_of(cx)->last_words = answer_failure;
    fl_state_of(cx)->listener = &s;
    while (is_sound && read_line(&s)) {
        is_sound = s.refusal || fl_valid_utf8(s.line, s.size) == s.size;
        if (s.line_number == 1 && s.size >= 3 && !memcmp(s.line, "\357\273\277", 3)) {
            memset(s.line, ' ', 3);
        }
        if (!is_sound || is_blank(&s)) continue;
        is_sound =
            (fl_protect(cx, answer, &s) || fl_protect(cx, answer_failure, &s)) && !s.write_error;
        fl_check_heap(cx);
    }
    fl_state_of(cx)->last_words = NULL;
    is_sound = is_sound && !s.read_error;
    if (!is_sound) {
        if (s.read_error || s.write_error || fl_valid_utf8(s.line, s.size) != s.size) {
            fl_protect(cx, give_up, &s);
        }
        fl_report_failure(cx);
    }
    free(s.line);
    return !is_sound;
}
