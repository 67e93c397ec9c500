/* Contexts, and calls from a host program. */
#include "flang_inside.h"

#define DEFAULT_STACK_BUDGET (256 * 1024)

typedef struct host_call {
    const fl_function *function;
    const void *const *arguments;
    void *outcome;
} host_call;

fl_context *fl_open(const fl_program *program) {
    fl_state *state = calloc(1, sizeof *state);
    if (!state) return NULL;
    state->program = program;
    state->blocks.next = &state->blocks;
    state->code = state->message = "";
    fl_clear_heap(&state->cx);
    fl_set_limits(&state->cx, program->max_steps, program->max_depth);
    fl_set_stack_budget(&state->cx, DEFAULT_STACK_BUDGET);
    return &state->cx;
}

void fl_close(fl_context *cx) {
    if (!cx) return;
    fl_clear_heap(cx);
    free(fl_state_of(cx)->pending);
    free(fl_state_of(cx)->own_message);
    free(cx);
}

void fl_set_limits(fl_context *cx, uint64_t max_steps, uint64_t max_depth) {
    fl_state_of(cx)->max_steps = max_steps;
    fl_state_of(cx)->max_depth = max_depth;
}

void fl_set_stack_budget(fl_context *cx, size_t bytes) { fl_state_of(cx)->stack_budget = bytes; }
const char *fl_failure_code(const fl_context *cx) { return ((const fl_state *)cx)->code; }
const char *fl_failure_message(const fl_context *cx) { return ((const fl_state *)cx)->message; }

/* Run `work`. If it fails, free the whole heap and give 0. */
fl_bool fl_protect(fl_context *cx, void (*work)(fl_context *cx, void *data), void *data) {
    uintptr_t here = fl_stack_address(), budget = fl_state_of(cx)->stack_budget;
    cx->stack_limit = here > budget ? here - budget : 0;
#ifndef __wasm__
    jmp_buf entry;
    fl_state_of(cx)->entry = &entry;
    if (setjmp(entry)) {
        fl_clear_heap(cx);
        return 0;
    }
#endif
    work(cx, data);
    return 1;
}

void fl_abandon_call(fl_context *cx) {
    fl_state *state = fl_state_of(cx);
#ifdef __wasm__
    void (*last_words)(fl_context *cx, void *data) = state->last_words;
    state->last_words = NULL; /* They may fail too. */
    fl_clear_heap(cx);
    if (last_words) last_words(cx, state->listener);
    else fl_report_failure(cx);
    exit(FL_FAILED_STATUS);
#else
    longjmp(*state->entry, 1);
#endif
}

/* The last outcome is dropped only once the arguments are copied, since they may be parts of it. */
static void call_for_host(fl_context *cx, void *data) {
    const host_call *call = data;
    fl_state *state = fl_state_of(cx);
    fl_data arguments = fl_data_new(cx, FL_IS_LIST);
    state->purpose = FL_TO_COPY_IN;
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        fl_data_add(cx, arguments,
                    fl_enclose(cx, call->function->parameters[i].type, call->arguments[i]));
    }
    state->purpose = FL_TO_SHOW;
    fl_list_drop(cx, state->outcome);
    state->outcome = fl_enter(cx, call->function, arguments);
    memcpy(call->outcome, fl_list_items(state->outcome, 0), call->function->outcome->items->size);
}

fl_bool fl_call(fl_context *cx, const fl_function *function, const void *const *arguments,
                void *outcome) {
    host_call call = {function, arguments, outcome};
    return fl_protect(cx, call_for_host, &call);
}
