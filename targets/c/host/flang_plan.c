/* The host's loop, and what every order needs. Orders and responses are found by their English
 * names in the descriptions of the plan's step. */
#include "flang_orders.h"

static const struct { const char *alias; fl_order *perform; } orders[] = {
    {"Read line", fl_read_line}, {"Write output", fl_write_output},
    {"Write errors", fl_write_errors}, {"Read arguments", fl_read_arguments},
    {"Read variable", fl_read_variable}, {"Read edited line", fl_read_edited_line},
    {"Read input", fl_read_input}, {"Stream kind", fl_stream_kind},
    {"Read file", fl_read_file}, {"Write file", fl_write_file},
    {"Read octets", fl_read_octets}, {"Write octets", fl_write_octets},
    {"Path kind", fl_path_kind}, {"File size", fl_file_size},
    {"Full path", fl_full_path}, {"Own path", fl_own_path},
    {"List directory", fl_list_directory}, {"Make directory", fl_make_directory},
    {"Make temporary directory", fl_make_temporary_directory},
    {"Change directory", fl_change_directory}, {"Rename", fl_rename},
    {"Copy file", fl_copy_file}, {"Remove file", fl_remove_file},
    {"Run process", fl_run_process}, {"Run process with input", fl_run_process_with_input},
    {"Run process with limit", fl_run_process_with_limit},
    {"Run process attached", fl_run_process_attached}, {"Limit silence", fl_limit_silence},
    {"Current time", fl_current_time}, {"Monotonic time", fl_monotonic_time},
    {"Read line with limit", fl_read_line_with_limit},
    {"Random number", fl_random_number}, {"Exit", fl_exit}};

static fl_bool is_named(const fl_constructor *made, const char *alias) {
    return !strcmp(made->alias.bytes, alias);
}

const void *fl_field(const fl_host *host, size_t position) {
    return host->fields + host->order->members[position].offset;
}

fl_text fl_text_field(const fl_host *host, size_t position) {
    return *(const fl_text *)fl_field(host, position);
}

double fl_number_field(const fl_host *host, size_t position) {
    return *(const double *)fl_field(host, position);
}

static void copy_value(const fl_type *type, void *place, const void *value) {
    memcpy(place, value, type->items->size);
    if (type->items->dup) type->items->dup(place, 1);
}

/* The fields are borrowed. */
void fl_respond(fl_host *host, const char *alias, const void *first, const void *second,
                const void *third) {
    const void *values[] = {first, second, third};
    const fl_constructor *made = host->responses->constructors;
    if (host->has_responded) return;
    host->has_responded = 1;
    while (!is_named(made, alias)) made++;
    host->response = fl_slot(host->cx, host->responses);
    char *fields = fl_construct(host->cx, host->responses, made, fl_list_items(host->response, 0));
    for (size_t i = 0; i < made->member_count; i++) {
        copy_value(made->members[i].type, fields + made->members[i].offset, values[i]);
    }
}

fl_text fl_keep(fl_host *host, fl_text text) {
    host->kept = FL_APPEND(host->cx, fl_text, &fl_text_items, host->kept, text);
    return text;
}

fl_text fl_phrase(fl_host *host, const char *key, fl_text hole) {
    return fl_keep(host, fl_render(host->cx, key, 1, &hole));
}

fl_text fl_quoted(fl_host *host, fl_text text) { return fl_keep(host, fl_quote(host->cx, text)); }
fl_text fl_shown(fl_host *host, double number) {
    return fl_keep(host, fl_number_text(host->cx, number));
}

void fl_refuse(fl_host *host, const char *key, size_t count, const fl_text *holes) {
    fl_text code = fl_string(fl_find_message(host->cx, key)->code);
    fl_text message = fl_keep(host, fl_render(host->cx, key, count, holes));
    fl_respond(host, "Failure", &code, &message, NULL);
}

void fl_refuse_for(fl_host *host, const char *key, fl_text subject, int error) {
    fl_refuse(host, key, 2, (fl_text[2]){subject, fl_error_cause(host->cx, error)});
}

/* Octets that something keeps, as a string of its own. */
fl_text fl_decode(fl_host *host, fl_text octets, fl_text subject) {
    size_t valid = fl_valid_utf8(octets.bytes, octets.size);
    if (valid != octets.size) {
        fl_refuse(host, "io-not-text", 2, (fl_text[2]){subject, fl_shown(host, (double)valid + 1)});
        return FL_TEXT("");
    }
    return fl_keep(host, fl_text_copy(host->cx, octets.bytes, octets.size));
}

fl_bool fl_has_zero(fl_text text) { return memchr(text.bytes, 0, text.size) != NULL; }

char *fl_terminated(fl_host *host, fl_text text) {
    fl_text parts[2] = {text, FL_TEXT("\0")};
    return (char *)fl_keep(host, fl_text_join_parts(host->cx, 2, parts)).bytes;
}

char *fl_path(fl_host *host, fl_text path) {
    if (!path.size || fl_has_zero(path)) {
        fl_refuse(host, "io-bad-path", 1, (fl_text[1]){fl_quoted(host, path)});
        path = FL_TEXT("");
    }
    return fl_with_slashes(fl_terminated(host, path));
}

static void perform(fl_host *host) {
    size_t index = 0;
    while (!is_named(host->order, orders[index].alias)) index++;
    host->has_responded = 0;
    orders[index].perform(host);
    fl_list_drop(host->cx, host->kept);
    host->kept = FL_EMPTY_LIST;
}

static void end_plan(fl_host *host, const fl_constructor *ending, const char *fields) {
    host->status = is_named(ending, "Done") ? 0 : is_named(ending, "Fail") ? 1 : FL_FAILED_STATUS;
    if (!host->status) return;
    fl_text code = *(const fl_text *)(fields + ending->members[0].offset);
    const char *usual =
        fl_find_message(host->cx, host->status == 1 ? "io-failed" : "io-unchecked")->code;
    fl_report(code.size ? code : fl_string(usual),
              *(const fl_text *)(fields + ending->members[1].offset));
}

/* The continuation is dropped before the next step, which leaves the state unshared. */
static void run_steps(fl_context *cx, void *data) {
    fl_host *host = data;
    const fl_program *program = fl_state_of(cx)->program;
    const fl_type *continuations = program->plan_step->outcome;
    fl_list state = fl_invoke(cx, program->plan_start, 0, NULL);
    fl_respond(host, "Nothing yet", NULL, NULL, NULL);
    while (host->status < 0) {
        fl_list next = fl_invoke(cx, program->plan_step, 2, (fl_list[2]){state, host->response});
        const fl_constructor *made = fl_constructor_of(continuations, fl_list_items(next, 0));
        const char *fields = fl_fields_of(continuations, fl_list_items(next, 0));
        if (is_named(made, "Do")) {
            const fl_member *order = &made->members[0], *later = &made->members[1];
            host->order = fl_constructor_of(order->type, fields + order->offset);
            host->fields = fl_fields_of(order->type, fields + order->offset);
            perform(host);
            if (host->status < 0) {
                state = fl_slot(cx, later->type);
                copy_value(later->type, fl_list_items(state, 0), fields + later->offset);
            }
        } else {
            end_plan(host, made, fields);
        }
        /* The last state goes with the heap, all at once, unless the heap is to be checked. */
        if (host->status < 0 || !FL_IS_SMALL(8)) fl_list_drop(cx, next);
    }
    fl_check_heap(cx);
}

int fl_run_plan(fl_context *cx, char **words) {
    const fl_type *responses = fl_state_of(cx)->program->plan_step->parameters[1].type;
    fl_host host = {
        .cx = cx, .words = words, .responses = responses, .kept = FL_EMPTY_LIST, .status = -1};
    if (fl_protect(cx, run_steps, &host)) return host.status;
    fl_report_failure(cx);
    return FL_FAILED_STATUS;
}
