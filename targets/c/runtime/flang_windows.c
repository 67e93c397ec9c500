/* A process on Windows: its arguments, variables, streams, clocks and stack.
 *
 * Only the wide calls see all of Unicode. A pipe or a file carries bytes unchanged, and a console
 * is spoken to in UTF-16, whatever its code page. */
#include "flang_inside.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "flang_system.h"

#define CONSOLE_CHUNK 4096
#define END_OF_INPUT_KEY 0x1A /* Ctrl-Z */
#define CLOSED_PIPE_STATUS 141 /* What a POSIX shell shows after SIGPIPE. */
#define TICKS_PER_SECOND 10000000
#define SECONDS_FROM_1601_TO_1970 11644473600

typedef struct thread_start {
    void *(*run)(void *data);
    void *data;
} thread_start;

/* For the small blocks of this layer, which has no context to fail in. */
void *fl_must_allocate(size_t size) {
    void *block = calloc(1, size);
    if (!block) ExitProcess(ERROR_NOT_ENOUGH_MEMORY);
    return block;
}

wchar_t *fl_widen(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = fl_must_allocate((count + (size_t)1) * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *fl_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, NULL, 0, NULL, NULL);
    char *narrow = fl_must_allocate(size + (size_t)2);
    if (!size || !WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL)) {
        *narrow = '\377';
    }
    return narrow;
}

int fl_windows_failure(void) {
    static const struct { DWORD theirs; int ours; } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},    {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},     {ERROR_INVALID_NAME, ENOENT},
        {ERROR_BAD_PATHNAME, ENOENT},      {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},     {ERROR_SHARING_VIOLATION, EACCES},
        {ERROR_DIRECTORY, ENOTDIR},        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_DISK_FULL, ENOSPC},         {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_FILE_EXISTS, EEXIST},       {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_WRITE_PROTECT, EROFS},      {ERROR_NOT_SAME_DEVICE, EXDEV},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},   {ERROR_EXE_MACHINE_TYPE_MISMATCH, ENOEXEC},
        {ERROR_BROKEN_PIPE, EPIPE},        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_NO_DATA, EPIPE},            {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE}};
    DWORD last = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        if (errors[i].theirs == last) errno = errors[i].ours;
    }
    return -1;
}

static HANDLE handle_of(int descriptor) { return (HANDLE)_get_osfhandle(descriptor); }

/* The C library would count NUL as a terminal too. */
int fl_windows_isatty(int descriptor) {
    DWORD mode;
    return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

/* What is typed, as UTF-8. A line ends with a line feed alone. Gives the size, or 0 at the end. */
static int read_console(char bytes[3 * CONSOLE_CHUNK]) {
    wchar_t keys[CONSOLE_CHUNK];
    DWORD count = 0, more = 0;
    if (!ReadConsoleW(handle_of(STDIN_FILENO), keys, CONSOLE_CHUNK - 1, &count, NULL)) return 0;
    if (count > 1 && *keys == END_OF_INPUT_KEY) return 0;
    if (count && IS_HIGH_SURROGATE(keys[count - 1])) {
        ReadConsoleW(handle_of(STDIN_FILENO), keys + count, 1, &more, NULL);
    }
    if (count > 1 && keys[count - 2] == '\r' && keys[count - 1] == '\n') keys[--count - 1] = '\n';
    return WideCharToMultiByte(CP_UTF8, 0, keys, (int)(count + more), bytes, 3 * CONSOLE_CHUNK,
                               NULL, NULL);
}

static int console_byte(void) {
    static char bytes[3 * CONSOLE_CHUNK];
    static int next, size;
    if (next == size) next = 0, size = read_console(bytes);
    return next < size ? (unsigned char)bytes[next++] : EOF;
}

static fl_bool is_input_typed;

int fl_windows_getchar(void) { return is_input_typed ? console_byte() : _getc_nolock(stdin); }

ssize_t fl_windows_read(int descriptor, void *bytes, size_t size) {
    if (descriptor != STDIN_FILENO || !is_input_typed) {
        return _read(descriptor, bytes, (unsigned)min(size, INT_MAX));
    }
    int byte = console_byte();
    *(char *)bytes = (char)byte;
    return byte != EOF;
}

static ssize_t write_console(HANDLE console, const char *bytes, size_t total) {
    wchar_t wide[CONSOLE_CHUNK];
    int size = (int)min(total, CONSOLE_CHUNK);
    for (int i = 0; i < 3 && (size_t)size < total && (bytes[size] & 0xC0) == 0x80; i++) size--;
    DWORD count = (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes, size, wide, CONSOLE_CHUNK);
    return WriteConsoleW(console, wide, count, &count, NULL) ? size : fl_windows_failure();
}

ssize_t fl_windows_write(int descriptor, const void *bytes, size_t size) {
    HANDLE handle = handle_of(descriptor);
    fl_bool is_standard = descriptor <= STDERR_FILENO;
    if (is_standard && fl_windows_isatty(descriptor)) return write_console(handle, bytes, size);
    /* A pipe that does not wait takes all or nothing, so less is offered until something fits. */
    for (DWORD offered = (DWORD)min(size, INT_MAX), written;
         WriteFile(handle, bytes, offered, &written, NULL); offered /= 2) {
        if (written || offered <= 1) return (ssize_t)written;
    }
    fl_windows_failure();
    if (is_standard && errno == EPIPE) ExitProcess(CLOSED_PIPE_STATUS);
    return -1;
}

/* As in POSIX, the value lasts until the next call. */
char *fl_windows_getenv(const char *name) {
    static char *last;
    wchar_t *wide_name = fl_widen(name);
    DWORD count = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = fl_must_allocate((count + (size_t)1) * sizeof *value);
    GetEnvironmentVariableW(wide_name, value, count);
    free(last);
    last = count ? fl_narrow(value) : NULL;
    free(value);
    free(wide_name);
    return last;
}

int fl_windows_clock(int clock, struct timespec *now) {
    LARGE_INTEGER ticks, rate = {.QuadPart = TICKS_PER_SECOND};
    if (clock == CLOCK_REALTIME) {
        FILETIME time;
        GetSystemTimeAsFileTime(&time);
        ticks.QuadPart = ((LONGLONG)time.dwHighDateTime << 32 | time.dwLowDateTime) -
                         SECONDS_FROM_1601_TO_1970 * TICKS_PER_SECOND;
    } else {
        QueryPerformanceCounter(&ticks);
        QueryPerformanceFrequency(&rate);
    }
    now->tv_sec = ticks.QuadPart / rate.QuadPart;
    now->tv_nsec = (long)(ticks.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
    return 0;
}

/* The arguments that `main` was given have lost all that is not in the code page. */
static char **read_arguments(void) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **words = fl_must_allocate((count + (size_t)1) * sizeof *words);
    for (int i = 1; i < count; i++) words[i - 1] = fl_narrow(wide[i]);
    LocalFree(wide);
    return words;
}

char **fl_prepare_process(FL_UNUSED char **words) {
    is_input_typed = (fl_bool)fl_windows_isatty(STDIN_FILENO);
    _setmode(STDIN_FILENO, _O_BINARY);
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        DWORD mode;
        if (!GetConsoleMode(handle_of(descriptor), &mode)) continue;
        SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    return read_arguments();
}

static DWORD WINAPI start_thread(void *data) {
    thread_start *start = data;
    start->run(start->data);
    return 0;
}

fl_bool fl_run_thread(void *(*run)(void *data), void *data, size_t stack_size) {
    thread_start start = {run, data};
    HANDLE thread = CreateThread(NULL, stack_size, start_thread, &start,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread) return 0;
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    return 1;
}
#endif
