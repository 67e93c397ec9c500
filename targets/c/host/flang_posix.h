/* The POSIX calls that the host makes on files, children and the terminal, and what stands in for
 * them on Windows and under WASI. A stand-in does only as much as the host asks of it. */
#ifndef FLANG_POSIX_H
#define FLANG_POSIX_H

#include "flang_system.h"

#include <fcntl.h>
#include <sys/stat.h>

#define FL_LONGEST_PATH 4096

#ifndef _WIN32
#include <dirent.h>
#include <poll.h>
#define FL_TEMPORARY_DIRECTORY "/tmp"
#define fl_with_slashes(path) (path)
#endif

#if defined(_WIN32)
#include <signal.h>

/* flang_windows_files.c */
struct fl_windows_stat {
    mode_t st_mode;
    uint64_t st_size;
};
struct dirent {
    char *d_name;
};
typedef struct fl_listing DIR;

char *fl_with_slashes(char *path);
const char *fl_windows_temporary_directory(void);
void fl_windows_own_file(char *path, size_t size);
int fl_windows_open(const char *path, int flags);
int fl_windows_stat(const char *path, struct fl_windows_stat *status);
int fl_windows_lstat(const char *path, struct fl_windows_stat *status);
char *fl_windows_realpath(const char *path);
ssize_t fl_windows_readlink(const char *path, char *target, size_t size);
int fl_windows_chmod(const char *path, mode_t mode);
int fl_windows_rename(const char *path, const char *target);
int fl_windows_unlink(const char *path);
int fl_windows_rmdir(const char *path);
int fl_windows_mkdir(const char *path);
int fl_windows_chdir(const char *path);
DIR *fl_windows_opendir(const char *path);
struct dirent *fl_windows_readdir(DIR *listing);
void fl_windows_closedir(DIR *listing);

#undef stat
#undef lstat
#define FL_TEMPORARY_DIRECTORY fl_windows_temporary_directory()
#define O_CLOEXEC _O_NOINHERIT
#define open(path, flags, ...) fl_windows_open(path, flags)
#define stat fl_windows_stat
#define lstat fl_windows_lstat
#define realpath(path, place) fl_windows_realpath(path)
#define readlink fl_windows_readlink
#define chmod fl_windows_chmod
#define rename fl_windows_rename
#define unlink fl_windows_unlink
#define rmdir fl_windows_rmdir
#define mkdir(path, mode) fl_windows_mkdir(path)
#define chdir fl_windows_chdir
#define opendir fl_windows_opendir
#define readdir fl_windows_readdir
#define closedir fl_windows_closedir

/* flang_windows_children.c */
struct pollfd {
    int fd;
    short events, revents;
};
enum { POLLIN = 1, POLLOUT };
enum { WNOHANG = 1, SIGKILL = 9 };

int fl_open_pipe(int ends[2], fl_bool is_fed);
int fl_spawn(pid_t *process, char **words, const int streams[3]);
int fl_windows_poll(struct pollfd *streams, size_t count, int timeout);
int fl_windows_waitpid(pid_t process, int *status, int options);
void fl_windows_kill(pid_t process);

#define poll fl_windows_poll
#define waitpid fl_windows_waitpid
#define kill(process, number) fl_windows_kill(process)
#define WEXITSTATUS(status) ((uint32_t)(status))

#elif defined(__wasi__)
/* WASI has no children, no modes of files and no terminal to set. */
enum { WNOHANG = 1 };
#define fl_open_pipe(ends, is_fed) ((void)(ends), ENOSYS)
#define fl_spawn(process, words, streams) ((void)(words), ENOSYS)
#define waitpid(process, status, options) (errno = ECHILD, -1)
#define kill(process, number) ((void)0)
#define WEXITSTATUS(status) (status)
#define chmod(path, mode) ((void)(mode), 0)
#define umask(mask) fl_no_mask(mask)
#define getpid() 0
static inline mode_t fl_no_mask(FL_UNUSED mode_t mask) { return 0; }

#else
#define FL_HAS_SIGNALS
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>
#endif

/* The editor's view of a terminal. The flags are those of a Windows console. */
#ifndef FL_HAS_SIGNALS
typedef unsigned long tcflag_t;
struct termios {
    tcflag_t c_lflag;
    char c_cc[2];
};
enum { VMIN, VTIME };
enum { IEXTEN, ISIG, ICANON, ECHO = 4, TCSADRAIN };
#ifdef _WIN32
int tcgetattr(int descriptor, struct termios *settings);
int tcsetattr(int descriptor, int when, const struct termios *settings);
#else
#define tcgetattr(descriptor, settings) (*(settings) = (struct termios){0}, -1)
#define tcsetattr(descriptor, when, settings) ((void)(settings))
#endif
#endif

#endif
