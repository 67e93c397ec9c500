/* What Python calls. cffi reads this file too, so it holds only plain declarations. */

/* A context, and what its last call left. It serves one call at a time. */
typedef struct fl_caller {
    fl_context *cx;
    int status;
    char *reply; /* A pickle of the result. */
    size_t reply_size, reply_capacity;
    const char *code, *message; /* Of a failure. */
    size_t message_size;
} fl_caller;

enum { FL_ANSWERED, FL_FAILED, FL_NOT_PLAIN };

/* NULL means no memory. */
fl_caller *fl_caller_open(uint64_t max_steps, uint64_t max_depth, size_t stack_budget);
void fl_caller_close(fl_caller *caller);
void fl_caller_free_reply(fl_caller *caller);

/* Leaves a reply that lists the functions: for each, its name, the letter of its result, and the
 * name and letter of each parameter. The letters are n for a number, w for a whole number, b for a
 * boolean and - for the rest. */
int fl_caller_describe(fl_caller *caller);

/* The arguments are a tuple, as `marshal` writes it in its version 3. Gives the status. */
int fl_caller_call(fl_caller *caller, int function, const char *arguments);

/* For a function of numbers and booleans alone. After a NaN, look at the status. */
double fl_caller_call0(fl_caller *, int function);
double fl_caller_call1(fl_caller *, int function, double);
double fl_caller_call2(fl_caller *, int function, double, double);
double fl_caller_call3(fl_caller *, int function, double, double, double);
double fl_caller_call4(fl_caller *, int function, double, double, double, double);
double fl_caller_call5(fl_caller *, int function, double, double, double, double, double);
double fl_caller_call6(fl_caller *, int function, double, double, double, double, double, double);
