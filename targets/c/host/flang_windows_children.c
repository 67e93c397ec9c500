/* The host's calls on children and on the terminal, for Windows. A `pid_t` holds a handle. */
#include "flang_inside.h"

#ifdef _WIN32
#include <io.h>
#include <windows.h>

#include "flang_posix.h"

#define PIPE_BYTES (1 << 20)
#define LONGEST_COMMAND 32767

static HANDLE handle_of(int descriptor) { return (HANDLE)_get_osfhandle(descriptor); }

int fl_open_pipe(int ends[2], fl_bool is_fed) {
    DWORD mode = PIPE_NOWAIT;
    if (_pipe(ends, PIPE_BYTES, _O_BINARY | _O_NOINHERIT)) return errno;
    if (is_fed) SetNamedPipeHandleState(handle_of(ends[1]), &mode, NULL, NULL);
    return 0;
}

/* A child gets one line, and splits it itself. Backslashes are doubled only before a quote. */
static char *add_word(char *line, const char *word) {
    fl_bool is_quoted = !*word || strpbrk(word, " \t\n\v\"");
    size_t backslashes = 0;
    if (is_quoted) *line++ = '"';
    for (;; word++) {
        if (*word == '"' || (!*word && is_quoted)) {
            for (backslashes += *word == '"'; backslashes; backslashes--) *line++ = '\\';
        }
        if (!*word) break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        *line++ = *word;
    }
    if (is_quoted) *line++ = '"';
    return line;
}

static wchar_t *command_line(char **words) {
    size_t size = 1;
    for (char **word = words; *word; word++) size += 2 * strlen(*word) + 3;
    char *line = fl_must_allocate(size), *end = line;
    for (char **word = words; *word; word++) {
        if (word != words) *end++ = ' ';
        end = add_word(end, *word);
    }
    wchar_t *wide = fl_widen(line);
    free(line);
    return wide;
}

/* Through PATH alone: Windows itself would try the current directory first. A batch file is
 * refused, since it would run through a shell that reads the arguments as commands. */
static int find_program(const char *name, wchar_t found[FL_LONGEST_PATH]) {
    const char *listed = strpbrk(name, "/:") ? "." : getenv("PATH");
    if (!listed || !*listed) return ENOENT;
    char *with_ending = fl_must_allocate(strlen(name) + sizeof ".exe");
    const char *names[] = {strcat(strcpy(with_ending, name), ".exe"), name};
    wchar_t *directories = fl_widen(listed);
    DWORD count = 0;
    for (size_t i = 0; i < 2 && !count; i++) {
        wchar_t *wide = fl_widen(names[i]);
        count = SearchPathW(directories, wide, NULL, FL_LONGEST_PATH, found, NULL);
        free(wide);
    }
    free(directories);
    free(with_ending);
    if (!count || count >= FL_LONGEST_PATH) return count ? ENAMETOOLONG : ENOENT;
    DWORD kind;
    return GetBinaryTypeW(found, &kind) && (kind == SCS_32BIT_BINARY || kind == SCS_64BIT_BINARY)
               ? 0 : ENOEXEC;
}

int fl_spawn(pid_t *process, char **words, const int streams[3]) {
    wchar_t program[FL_LONGEST_PATH];
    int error = find_program(*words, program);
    if (error) return error;
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE *handles[] = {&start.hStdInput, &start.hStdOutput, &start.hStdError};
    for (int i = 0; i < 3; i++) {
        *handles[i] = handle_of(streams[i] < 0 ? i : streams[i]);
        SetHandleInformation(*handles[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    /* Some programs would take a slash in their own name for the start of a flag. */
    for (char *slash = *words; (slash = strchr(slash, '/'));) *slash = '\\';
    wchar_t *line = command_line(words);
    PROCESS_INFORMATION made;
    if (wcslen(line) >= LONGEST_COMMAND) {
        error = E2BIG;
    } else if (CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &made)) {
        CloseHandle(made.hThread);
        *process = (pid_t)(intptr_t)made.hProcess;
    } else {
        fl_windows_failure();
        error = errno;
    }
    free(line);
    return error;
}

/* One cannot wait for a pipe. This looks once, and rests a moment if there is nothing to read. */
int fl_windows_poll(struct pollfd *streams, size_t count, int timeout) {
    int readable = 0, ready = 0;
    for (struct pollfd *each = streams; count--; each++) {
        DWORD waiting = 0;
        fl_bool has_news =
            each->fd >= 0 && each->events == POLLIN &&
            (!PeekNamedPipe(handle_of(each->fd), NULL, 0, NULL, &waiting, NULL) || waiting);
        each->revents = has_news || (each->fd >= 0 && each->events == POLLOUT) ? each->events : 0;
        readable += has_news;
        ready += each->revents != 0;
    }
    if (!readable && timeout) Sleep(1);
    return ready;
}

int fl_windows_waitpid(pid_t process, int *status, int options) {
    HANDLE handle = (HANDLE)(intptr_t)process;
    DWORD code = 0;
    if (WaitForSingleObject(handle, options == WNOHANG ? 0 : INFINITE) == WAIT_TIMEOUT) return 0;
    GetExitCodeProcess(handle, &code);
    CloseHandle(handle);
    *status = (int)code;
    return 1;
}

void fl_windows_kill(pid_t process) { TerminateProcess((HANDLE)(intptr_t)process, 1); }

int tcgetattr(int descriptor, struct termios *settings) {
    return !GetConsoleMode(handle_of(descriptor), &settings->c_lflag);
}

/* Where lines are not gathered, keys such as the arrows are to come as escape sequences. */
int tcsetattr(int descriptor, FL_UNUSED int when, const struct termios *settings) {
    DWORD keys = settings->c_lflag & ICANON ? 0 : ENABLE_VIRTUAL_TERMINAL_INPUT;
    return !SetConsoleMode(handle_of(descriptor), settings->c_lflag | keys);
}
#endif
