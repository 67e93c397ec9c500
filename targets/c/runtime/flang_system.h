/* The runtime, the driver and the host are written for POSIX. On Windows the calls that they make
 * on streams, variables and clocks lead to flang_windows.c, and all text is still UTF-8. */
#ifndef FLANG_SYSTEM_H
#define FLANG_SYSTEM_H

#include "flang_inside.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
ssize_t fl_windows_read(int descriptor, void *bytes, size_t size);
ssize_t fl_windows_write(int descriptor, const void *bytes, size_t size);
int fl_windows_getchar(void);
int fl_windows_isatty(int descriptor);
char *fl_windows_getenv(const char *name);
int fl_windows_clock(int clock, struct timespec *now);

#undef getchar_unlocked
#define read fl_windows_read
#define write fl_windows_write
#define getchar_unlocked fl_windows_getchar
#define isatty fl_windows_isatty
#define getenv fl_windows_getenv
#define clock_gettime fl_windows_clock

/* Both results are the caller's to free. What is not Unicode becomes bytes that are not UTF-8. */
wchar_t *fl_widen(const char *text);
char *fl_narrow(const wchar_t *text);
void *fl_must_allocate(size_t size);
int fl_windows_failure(void); /* Sets errno from the system's last error, and gives -1. */

char **fl_prepare_process(char **words);
fl_bool fl_run_thread(void *(*run)(void *data), void *data, size_t stack_size);
#endif

#endif
