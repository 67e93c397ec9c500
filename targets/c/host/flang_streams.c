/* The orders on arguments, the environment, the standard streams, clocks and chance. */
#include "flang_orders.h"

#define CHUNK_BYTES 65536
#define MAX_CONTINUATIONS 3

static fl_text add_octets(fl_context *cx, fl_text octets, const char *bytes, size_t size) {
    if (!octets.size) return fl_text_copy(cx, bytes, size);
    return fl_text_concat(cx, octets, fl_text_view(bytes, size));
}

/* Add what one read gives to `octets`. Gives 0, or the error. */
int fl_read_some(fl_host *host, int descriptor, fl_text *octets, size_t *count) {
    char chunk[CHUNK_BYTES];
    ssize_t size;
    while ((size = read(descriptor, chunk, sizeof chunk)) < 0 && errno == EINTR) {}
    *count = size < 0 ? 0 : (size_t)size;
    if (size < 0) return errno;
    *octets = add_octets(host->cx, *octets, chunk, *count);
    return 0;
}

void fl_read_arguments(fl_host *host) {
    fl_list arguments = FL_EMPTY_LIST;
    for (size_t i = 0; host->words[i]; i++) {
        fl_text subject = fl_phrase(host, "subject-argument", fl_shown(host, (double)i + 1));
        fl_decode(host, fl_string(host->words[i]), subject);
    }
    for (char **word = host->words; *word; word++) {
        arguments = FL_APPEND(host->cx, fl_text, &fl_text_items, arguments, fl_string(*word));
    }
    fl_respond(host, "Arguments", &arguments, NULL, NULL);
    fl_list_drop(host->cx, arguments);
}

void fl_read_variable(fl_host *host) {
    fl_text name = fl_text_field(host, 0), quoted = fl_quoted(host, name);
    if (!name.size || fl_has_zero(name) || fl_text_contains(name, FL_TEXT("="))) {
        fl_refuse(host, "io-bad-variable", 1, &quoted);
    }
    const char *value = getenv(fl_terminated(host, name));
    fl_text text =
        fl_decode(host, fl_string(value ? value : ""), fl_phrase(host, "subject-variable", quoted));
    fl_respond(host, value ? "Variable" : "No variable", &text, NULL, NULL);
}

/* The next byte, if it continues a character. Otherwise it stays unread. */
static int read_continuation(void) {
    int byte = getchar_unlocked();
    if ((byte & 0xC0) == 0x80) return byte;
    ungetc(byte, stdin);
    return EOF;
}

static void read_until(fl_host *host, int last, double limit) {
    fl_text octets = FL_TEXT("");
    char chunk[CHUNK_BYTES];
    size_t size = 0;
    int byte, spare = MAX_CONTINUATIONS;
    clearerr(stdin);
    do {
        double taken = (double)octets.size + (double)size;
        if (taken == 0 || taken < limit) byte = getchar_unlocked();
        else byte = spare-- ? read_continuation() : EOF;
        if (byte != EOF) chunk[size++] = (char)byte;
        if (size < sizeof chunk && byte != EOF && byte != last) continue;
        octets = add_octets(host->cx, octets, chunk, size);
        size = 0;
    } while (byte != EOF && byte != last);
    int error = ferror(stdin) ? errno : 0;
    fl_keep(host, octets);
    /* The words of a refusal would cost more than a line does. */
    fl_bool is_sound = !error && fl_valid_utf8(octets.bytes, octets.size) == octets.size;
    fl_text subject = is_sound ? FL_TEXT("") : fl_phrase(host, "subject-input", octets);
    if (error) fl_refuse_for(host, "io-read", subject, error);
    octets = fl_decode(host, octets, subject);
    fl_respond(host, "Read", &octets, NULL, NULL);
}

void fl_read_line(fl_host *host) { read_until(host, '\n', FL_MAX_WHOLE); }
void fl_read_line_with_limit(fl_host *host) { read_until(host, '\n', fl_number_field(host, 0)); }
void fl_read_input(fl_host *host) { read_until(host, EOF, FL_MAX_WHOLE); }

void fl_write_stream(fl_host *host, int descriptor, fl_text text) {
    int error = fl_write_all(descriptor, text.bytes, text.size);
    const char *key = descriptor == STDOUT_FILENO ? "subject-output" : "subject-errors";
    if (error) fl_refuse_for(host, "io-write", fl_render(host->cx, key, 0, NULL), error);
}

static void write_field(fl_host *host, int descriptor) {
    double count = fl_text_field(host, 0).length;
    fl_write_stream(host, descriptor, fl_text_field(host, 0));
    fl_respond(host, "Written", &count, NULL, NULL);
}

void fl_write_output(fl_host *host) { write_field(host, STDOUT_FILENO); }
void fl_write_errors(fl_host *host) { write_field(host, STDERR_FILENO); }

void fl_stream_kind(fl_host *host) {
    double stream = fl_number_field(host, 0);
    if (!fl_is_nat(stream) || stream > 2) {
        fl_refuse(host, "io-bad-stream", 1, (fl_text[1]){fl_shown(host, stream)});
        return;
    }
    fl_text kind = isatty((int)stream) ? FL_TEXT("terminal") : FL_TEXT("other");
    fl_respond(host, "Read", &kind, NULL, NULL);
}

static double clock_milliseconds(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double fl_milliseconds(void) { return clock_milliseconds(CLOCK_MONOTONIC); }

void fl_current_time(fl_host *host) {
    fl_respond(host, "Timestamp", (double[]){fl_floor(clock_milliseconds(CLOCK_REALTIME))}, NULL,
               NULL);
}

void fl_monotonic_time(fl_host *host) {
    fl_respond(host, "Timestamp", (double[]){fl_milliseconds()}, NULL, NULL);
}

/* SplitMix64 (Steele, Lea and Flood 2014), started from the clock and the process. */
uint64_t fl_draw_bits(fl_host *host) {
    if (!host->draws) host->draws = (uint64_t)(fl_milliseconds() * 1e6) ^ (uint64_t)getpid() << 40;
    uint64_t bits = host->draws += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

void fl_random_number(fl_host *host) {
    double drawn = (double)(fl_draw_bits(host) >> 11) / (FL_MAX_WHOLE + 1);
    fl_respond(host, "Drawn", &drawn, NULL, NULL);
}

void fl_exit(fl_host *host) {
    double status = fl_number_field(host, 0);
    if (!fl_is_nat(status) || status > 255) {
        fl_refuse(host, "io-bad-status", 1, (fl_text[1]){fl_shown(host, status)});
        return;
    }
    host->status = (int)status;
}
