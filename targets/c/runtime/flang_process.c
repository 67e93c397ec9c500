/* What the driver and the host need of the system: a large stack, and the standard streams. */
#include "flang_system.h"

/* Only address space: a page costs nothing until the recursion reaches it. */
#define LARGEST_STACK ((size_t)(sizeof(void *) > 4 ? 1024 : 256) << 20)
#define SMALLEST_STACK ((size_t)1 << 20)

typedef struct job {
    fl_context *cx;
    void (*run)(fl_context *cx, void *data);
    void *data;
} job;

typedef struct command {
    int (*run)(fl_context *cx, char **words);
    char **words;
    int status;
} command;

#if defined(_WIN32)
static size_t wanted_stack(void) { return LARGEST_STACK; }

#elif defined(__wasi__)
/* WASI has neither threads nor signals. The one stack has the size that the linker gave it. */
#undef SMALLEST_STACK
#define SMALLEST_STACK 1

extern char __stack_low;

static size_t wanted_stack(void) { return fl_stack_address() - (uintptr_t)&__stack_low; }
static char **fl_prepare_process(char **words) { return words; }

static fl_bool fl_run_thread(void *(*run)(void *data), void *data, FL_UNUSED size_t stack_size) {
    run(data);
    return 1;
}

#else
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

/* Where address space is limited, most of it is left for the heap. */
static size_t wanted_stack(void) {
    struct rlimit space;
    size_t size = LARGEST_STACK;
    if (getrlimit(RLIMIT_AS, &space) || space.rlim_cur == RLIM_INFINITY) return size;
    while (size > SMALLEST_STACK && size > space.rlim_cur / 4) size /= 2;
    return size;
}

static char **fl_prepare_process(char **words) {
    signal(SIGPIPE, SIG_DFL);
    return words;
}

static fl_bool fl_run_thread(void *(*run)(void *data), void *data, size_t stack_size) {
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes)) return 0;
    fl_bool has_run = !pthread_attr_setstacksize(&attributes, stack_size) &&
                      !pthread_create(&thread, &attributes, run, data);
    if (has_run) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return has_run;
}
#endif

static void *run_job(void *data) {
    job *work = data;
    work->run(work->cx, work->data);
    return NULL;
}

/* The budget leaves room for one large frame past the last test of the stack. */
static fl_bool run_on_stack(job *work, size_t size) {
    fl_set_stack_budget(work->cx, size - size / 8);
    return fl_run_thread(run_job, work, size);
}

/* Gives 0, with nothing run, if the system grants no thread. */
fl_bool fl_on_large_stack(fl_context *cx, void (*run)(fl_context *cx, void *data), void *data) {
    job work = {cx, run, data};
    size_t size = wanted_stack(), budget = fl_state_of(cx)->stack_budget;
    while (size >= SMALLEST_STACK && !run_on_stack(&work, size)) size /= 2;
    fl_set_stack_budget(cx, budget);
    return size >= SMALLEST_STACK;
}

static void run_command(fl_context *cx, void *data) {
    command *given = data;
    given->status = given->run(cx, given->words);
}

int fl_main(const fl_program *program, int (*run)(fl_context *cx, char **words), char **words) {
    fl_context *cx = fl_open(program);
    command given = {run, fl_prepare_process(words), 1};
    if (!cx) return 1;
    if (!fl_on_large_stack(cx, run_command, &given)) run_command(cx, &given);
    fl_close(cx);
    return given.status;
}

/* Gives 0, or the error. */
int fl_write_all(int descriptor, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR) return errno;
        if (written < 0) continue;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

void fl_report(fl_text code, fl_text message) {
    const fl_text parts[4] = {code, FL_TEXT(": "), message, FL_TEXT("\n")};
    for (size_t i = 0; i < 4; i++) fl_write_all(STDERR_FILENO, parts[i].bytes, parts[i].size);
}

void fl_report_failure(fl_context *cx) {
    const fl_state *state = fl_state_of(cx);
    fl_report(fl_string(state->code), fl_text_view(state->message, state->message_size));
}
