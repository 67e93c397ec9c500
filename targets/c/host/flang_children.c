/* Run a child process: feed it, gather what it writes, and kill it when its time is up. */
#include "flang_orders.h"

#include <math.h>

#define LONGEST_WAIT 3600000 /* Milliseconds. */

/* `streams` are our ends of the child's three, or -1. Times are on the monotonic clock. */
typedef struct child {
    pid_t process;
    struct pollfd streams[3];
    fl_text octets[3];
    double deadline, silence, last_heard;
    int status;
} child;

#ifdef FL_HAS_SIGNALS
extern char **environ;

/* Gives 0, or the error. The end that feeds a child must not wait for it. */
static int fl_open_pipe(int ends[2], fl_bool is_fed) {
    if (pipe(ends)) return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    if (is_fed) fcntl(ends[1], F_SETFL, O_NONBLOCK);
    return 0;
}

/* Gives 0, or the error. Where `streams` has -1, the child shares ours. */
static int fl_spawn(pid_t *process, char **words, const int streams[3]) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    for (int i = 0; i < 3 && !error; i++) {
        if (streams[i] >= 0) error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    if (!error) error = posix_spawnp(process, *words, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* A child need not read its input, so a closed pipe must not end us. */
static ssize_t write_to_child(int descriptor, fl_text input) {
    void (*usual)(int) = signal(SIGPIPE, SIG_IGN);
    ssize_t written = write(descriptor, input.bytes, input.size);
    int error = errno;
    signal(SIGPIPE, usual);
    errno = error;
    return written;
}

static fl_text signal_name(fl_host *host, int number) {
#define NAMED(name) {name, #name}
    static const struct { int number; const char *name; } names[] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGPROF), NAMED(SIGSYS),  NAMED(SIGVTALRM)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i].number == number) return fl_string(names[i].name);
    }
    return fl_keep(host,
                   fl_text_concat(host->cx, FL_TEXT("SIG"), fl_number_text(host->cx, number)));
}
#else
#define write_to_child(descriptor, input) write(descriptor, (input).bytes, (input).size)
#endif

static char **command_words(fl_host *host) {
    fl_list arguments = *(const fl_list *)fl_field(host, 1);
    fl_buffer *buffer =
        fl_buffer_new(host->cx, &fl_byte_items, (arguments.length + (size_t)2) * sizeof(char *));
    char **words = (char **)(void *)(buffer + 1);
    fl_keep(host, (fl_text){"", buffer, 0, 0});
    words[0] = fl_path(host, fl_text_field(host, 0));
    for (size_t i = 0; i < arguments.length; i++) {
        fl_text argument = FL_ITEMS(fl_text, arguments)[i];
        if (fl_has_zero(argument)) {
            fl_text holes[2] = {fl_quoted(host, fl_text_field(host, 0)),
                                fl_shown(host, (double)i + 1)};
            fl_refuse(host, "io-bad-argument", 2, holes);
        }
        words[i + 1] = fl_terminated(host, argument);
    }
    words[arguments.length + 1] = NULL;
    return words;
}

static void close_stream(struct pollfd *stream) {
    if (stream->fd >= 0) close(stream->fd);
    stream->fd = -1;
}

static void start(fl_host *host, child *c, int stream_count) {
    char **words = command_words(host);
    int theirs[3] = {-1, -1, -1}, error = 0;
    if (host->has_responded) return;
    for (int i = 0; i < 3; i++) c->streams[i] = (struct pollfd){-1, i ? POLLIN : POLLOUT, 0};
    for (int i = 0, ends[2]; i < stream_count && !(error = fl_open_pipe(ends, i == 0)); i++) {
        theirs[i] = ends[i != 0];
        c->streams[i].fd = ends[i == 0];
    }
    if (!error) error = fl_spawn(&c->process, words, theirs);
    for (int i = 0; i < 3; i++) {
        if (theirs[i] >= 0) close(theirs[i]);
        if (error) close_stream(&c->streams[i]);
    }
    if (error) fl_refuse_for(host, "io-spawn", fl_quoted(host, fl_text_field(host, 0)), error);
}

static int time_left(const child *c) {
    double end = fmin(c->deadline, c->last_heard + c->silence);
    return (int)fmax(0, fmin(ceil(end - fl_milliseconds()), LONGEST_WAIT));
}

static void feed(child *c, fl_text *input) {
    ssize_t written = write_to_child(c->streams[0].fd, *input);
    fl_bool is_refused = written < 0 && errno != EAGAIN && errno != EINTR;
    if (written > 0) {
        input->bytes += written;
        input->size -= (uint32_t)written;
    }
    if (is_refused || !input->size) close_stream(&c->streams[0]);
}

static void exchange(fl_host *host, child *c, fl_text input) {
    int left;
    while ((c->streams[0].fd >= 0 || c->streams[1].fd >= 0 || c->streams[2].fd >= 0) &&
           (left = time_left(c))) {
        if (poll(c->streams, 3, left) <= 0) continue;
        if (c->streams[0].revents) feed(c, &input);
        for (int i = 1; i < 3; i++) {
            size_t count;
            if (!c->streams[i].revents) continue;
            if (fl_read_some(host, c->streams[i].fd, &c->octets[i], &count) || !count) {
                close_stream(&c->streams[i]);
            }
            c->last_heard = fl_milliseconds();
        }
    }
    for (int i = 0; i < 3; i++) close_stream(&c->streams[i]);
}

/* Whether the child ended in time. If not, it is killed. */
static fl_bool await(child *c) {
    fl_bool is_timed = !isinf(c->deadline) || !isinf(c->silence), is_in_time = 1;
    while (is_timed && (is_in_time = time_left(c) > 0)) {
        if (waitpid(c->process, &c->status, WNOHANG)) return 1;
        poll(NULL, 0, 1);
    }
    if (!is_in_time) kill(c->process, SIGKILL);
    while (waitpid(c->process, &c->status, 0) < 0 && errno == EINTR) {}
    return is_in_time;
}

/* Without the last character, if the child was killed in the middle of it. */
static fl_text whole_characters(fl_text octets) {
    uint32_t valid = (uint32_t)fl_valid_utf8(octets.bytes, octets.size);
    if (valid < octets.size && octets.size - valid < fl_character_size(octets.bytes + valid)) {
        octets.size = valid;
    }
    return octets;
}

static void run(fl_host *host, fl_bool is_captured, fl_text input, double timeout) {
    child c = {.octets = {FL_TEXT(""), FL_TEXT(""), FL_TEXT("")}};
    start(host, &c, is_captured ? 3 : 0);
    if (host->has_responded) return;
    c.last_heard = fl_milliseconds();
    c.deadline = c.last_heard + (timeout > 0 ? timeout : 0);
    c.silence = is_captured && host->silence > 0 ? host->silence : INFINITY;
    if (is_captured) exchange(host, &c, input);
    fl_bool has_ended = await(&c);
    fl_text program = fl_quoted(host, fl_text_field(host, 0)), texts[3];
    for (int i = 1; i < 3; i++) fl_keep(host, c.octets[i]);
    if (!has_ended && fl_milliseconds() < c.deadline) {
        fl_refuse(host, "io-silence", 2, (fl_text[2]){program, fl_shown(host, c.silence)});
    }
    for (int i = 1; i < 3; i++) {
        fl_text octets = has_ended ? c.octets[i] : whole_characters(c.octets[i]);
        texts[i] = fl_decode(host, octets, fl_phrase(host, "subject-child-output", program));
    }
    if (!has_ended) {
        fl_respond(host, "Process cut off", &timeout, &texts[1], &texts[2]);
#ifdef FL_HAS_SIGNALS
    } else if (WIFSIGNALED(c.status)) {
        fl_respond(host, "Process killed", (fl_text[1]){signal_name(host, WTERMSIG(c.status))},
                   &texts[1], &texts[2]);
#endif
    } else {
        fl_respond(host, "Process exited", (double[]){WEXITSTATUS(c.status)}, &texts[1], &texts[2]);
    }
}

void fl_run_process(fl_host *host) { run(host, 1, FL_TEXT(""), INFINITY); }
void fl_run_process_with_input(fl_host *host) { run(host, 1, fl_text_field(host, 2), INFINITY); }
void fl_run_process_with_limit(fl_host *host) {
    run(host, 1, FL_TEXT(""), fl_number_field(host, 2));
}
void fl_run_process_attached(fl_host *host) { run(host, 0, FL_TEXT(""), INFINITY); }

void fl_limit_silence(fl_host *host) {
    host->silence = fl_number_field(host, 0);
    fl_respond(host, "Nothing yet", NULL, NULL, NULL);
}
