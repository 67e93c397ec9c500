/* Calls from Python. A function is pure, so one that runs out of stack is simply called again. */
#include "flang_crossing.h"

#include <math.h>

#define MAX_IDLE_BLOCKS 16 /* A heap that has grown past this is given back after the call. */

extern const fl_program fl_bound_program; /* The build gives the program's table this name. */

typedef struct call {
    fl_caller *caller;
    void (*work)(fl_context *cx, void *call);
    const fl_function *function;
    const void *arguments;
    double scalar;
    fl_bool is_answered;
} call;

fl_caller *fl_caller_open(uint64_t max_steps, uint64_t max_depth, size_t stack_budget) {
    fl_caller *caller = calloc(1, sizeof *caller);
    if (!caller || !(caller->cx = fl_open(&fl_bound_program))) {
        free(caller);
        return NULL;
    }
    fl_set_limits(caller->cx, max_steps, max_depth);
    fl_set_stack_budget(caller->cx, stack_budget);
    return caller;
}

void fl_caller_free_reply(fl_caller *caller) {
    free(caller->reply);
    caller->reply = NULL;
    caller->reply_size = caller->reply_capacity = 0;
}

void fl_caller_close(fl_caller *caller) {
    fl_close(caller->cx);
    free(caller->reply);
    free(caller);
}

static void attempt(fl_context *cx, void *data) {
    call *made = data;
    made->is_answered = fl_protect(cx, made->work, made);
}

static int carry_out(call *made) {
    fl_caller *caller = made->caller;
    fl_context *cx = caller->cx;
    const fl_state *state = fl_state_of(cx);
    caller->status = FL_FAILED;
    attempt(cx, made);
    if (!made->is_answered && state->message == fl_find_message(cx, "host-stack")->wording) {
        fl_on_large_stack(cx, attempt, made);
    }
    if (made->is_answered) {
        fl_check_heap(cx);
        if (state->live_blocks > MAX_IDLE_BLOCKS) fl_clear_heap(cx);
        return caller->status = FL_ANSWERED;
    }
    fl_caller_free_reply(caller);
    caller->code = state->code;
    caller->message = state->message;
    caller->message_size = state->message_size;
    return caller->status;
}

static void describe(fl_context *cx, void *data) {
    fl_write_functions(((call *)data)->caller, fl_state_of(cx)->program);
}

int fl_caller_describe(fl_caller *caller) {
    return carry_out(&(call){.caller = caller, .work = describe});
}

static void call_on_values(fl_context *cx, void *data) {
    const call *made = data;
    fl_data arguments = fl_read_arguments(made->caller, made->function, made->arguments);
    fl_list outcome = fl_enter(cx, made->function, arguments);
    fl_write_result(made->caller, made->function->outcome, fl_list_items(outcome, 0));
    fl_list_drop(cx, outcome);
}

int fl_caller_call(fl_caller *caller, int function, const char *arguments) {
    call made = {caller, call_on_values, fl_bound_program.functions[function], arguments, 0, 0};
    return carry_out(&made);
}

static void call_on_scalars(fl_context *cx, void *data) {
    call *made = data;
    const fl_function *function = made->function;
    const double *scalars = made->arguments;
    fl_data arguments = fl_data_new(cx, FL_IS_LIST);
    arguments->items = fl_list_room(cx, &fl_data_items, function->parameter_count);
    for (size_t i = 0; i < function->parameter_count; i++) {
        fl_data argument = function->parameters[i].type->kind == FL_NUMBER
                               ? fl_data_of_number(cx, scalars[i])
                               : fl_data_new(cx, scalars[i] ? FL_IS_TRUE : FL_IS_FALSE);
        arguments->items = FL_PUSH(fl_data, arguments->items, argument);
    }
    fl_list outcome = fl_enter(cx, function, arguments);
    fl_bool is_number = function->outcome->kind == FL_NUMBER;
    made->scalar = is_number ? *FL_ITEMS(double, outcome) : *FL_ITEMS(fl_bool, outcome);
    fl_list_drop(cx, outcome);
}

static double scalar_call(fl_caller *caller, int function, const double *scalars) {
    call made = {caller, call_on_scalars, fl_bound_program.functions[function], scalars, 0, 0};
    return carry_out(&made) == FL_ANSWERED ? made.scalar : NAN;
}

#define DOUBLES(...) __VA_ARGS__
#define SCALAR_CALL(count, parameters, ...)                                             \
    double fl_caller_call##count(fl_caller *caller, int function, DOUBLES parameters) { \
        return scalar_call(caller, function, (double[]){__VA_ARGS__});                  \
    }

double fl_caller_call0(fl_caller *caller, int function) {
    return scalar_call(caller, function, NULL);
}

SCALAR_CALL(1, (double a), a)
SCALAR_CALL(2, (double a, double b), a, b)
SCALAR_CALL(3, (double a, double b, double c), a, b, c)
SCALAR_CALL(4, (double a, double b, double c, double d), a, b, c, d)
SCALAR_CALL(5, (double a, double b, double c, double d, double e), a, b, c, d, e)
SCALAR_CALL(6, (double a, double b, double c, double d, double e, double f), a, b, c, d, e, f)
