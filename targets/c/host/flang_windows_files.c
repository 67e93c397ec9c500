/* The host's calls on files, for Windows. A path that it gives has `/` between its parts. */
#include "flang_inside.h"

#ifdef _WIN32
#include <io.h>
#include <wchar.h>
#include <windows.h>

#include "flang_posix.h"

#define LONGEST_PLAIN_PATH (MAX_PATH - 13) /* A directory must leave room for a short name. */
#define LONGEST_WIDE_PATH 32768
#define SHARED (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

struct fl_listing {
    HANDLE search;
    WIN32_FIND_DATAW found;
    fl_bool has_found;
    struct dirent entry;
};

/* With room for a prefix before the path, and for a pattern after it. */
typedef wchar_t wide_path[LONGEST_WIDE_PATH + 16];

char *fl_with_slashes(char *path) {
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    return path;
}

/* A long path is taken only in full, behind the prefix `\\?\`. */
static wchar_t *to_wide(wide_path place, const char *path) {
    wchar_t *wide = fl_widen(path), *full = place + 8;
    DWORD count = GetFullPathNameW(wide, LONGEST_WIDE_PATH, full, NULL);
    free(wide);
    if (!count || count >= LONGEST_WIDE_PATH) *full = '\0';
    if (count <= LONGEST_PLAIN_PATH || !*full || full[2] == '?' || full[2] == '.') return full;
    return *full == '\\' ? wmemcpy(full - 6, L"\\\\?\\UNC", 7) : wmemcpy(full - 4, L"\\\\?\\", 4);
}

static int as_posix(BOOL is_done) { return is_done ? 0 : fl_windows_failure(); }

static void copy_narrow(char *path, size_t size, const wchar_t *wide) {
    char *narrow = fl_narrow(wide);
    snprintf(path, size, "%s", fl_with_slashes(narrow));
    free(narrow);
}

const char *fl_windows_temporary_directory(void) {
    static char path[FL_LONGEST_PATH];
    wchar_t wide[MAX_PATH + 2] = L".";
    GetTempPathW(MAX_PATH + 2, wide);
    copy_narrow(path, sizeof path, wide);
    return path;
}

void fl_windows_own_file(char *path, size_t size) {
    wide_path wide = L"";
    GetModuleFileNameW(NULL, wide, LONGEST_WIDE_PATH);
    copy_narrow(path, size, wide);
}

/* A handle to ask questions of, which a directory can have too. */
static HANDLE look_at(const char *path, DWORD flags) {
    wide_path wide;
    return CreateFileW(to_wide(wide, path), 0, SHARED, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

static int describe(const char *path, DWORD flags, struct stat *status) {
    BY_HANDLE_FILE_INFORMATION facts;
    HANDLE file = look_at(path, flags);
    if (file == INVALID_HANDLE_VALUE) return fl_windows_failure();
    *status = (struct stat){S_IFCHR | 0666, 0};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts)) {
        status->st_mode = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG;
        status->st_mode |= facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666;
        status->st_size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    }
    CloseHandle(file);
    return 0;
}

int fl_windows_stat(const char *path, struct stat *status) { return describe(path, 0, status); }

int fl_windows_lstat(const char *path, struct stat *status) {
    return describe(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

/* Windows only denies access where POSIX says that the path is a directory. */
static int failure_at(const char *path) {
    struct stat status;
    fl_windows_failure();
    int error = errno;
    errno = error == EACCES && !stat(path, &status) && S_ISDIR(status.st_mode) ? EISDIR : error;
    return -1;
}

int fl_windows_open(const char *path, int flags) {
    wide_path wide;
    HANDLE file = CreateFileW(to_wide(wide, path), flags & O_WRONLY ? GENERIC_WRITE : GENERIC_READ,
                              SHARED, NULL, flags & O_CREAT ? CREATE_NEW : OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return failure_at(path);
    return _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
}

/* With links resolved, as `//?/C:/a` or `//?/UNC/server/a`. The caller frees it. */
static char *final_path(const char *path) {
    wide_path wide;
    HANDLE file = look_at(path, 0);
    DWORD count = file == INVALID_HANDLE_VALUE
                      ? 0 : GetFinalPathNameByHandleW(file, wide, LONGEST_WIDE_PATH, 0);
    if (!count) fl_windows_failure();
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
    return count ? fl_with_slashes(fl_narrow(wide)) : NULL;
}

char *fl_windows_realpath(const char *path) {
    char *full = final_path(path);
    if (!full || strncmp(full, "//?/", 4)) return full;
    char *start = strncmp(full, "//?/UNC/", 8) ? full + 4 : memcpy(full + 6, "/", 1);
    return memmove(full, start, strlen(start) + 1);
}

ssize_t fl_windows_readlink(const char *path, char *target, size_t size) {
    wide_path wide;
    DWORD attributes = GetFileAttributesW(to_wide(wide, path));
    char *full = attributes & FILE_ATTRIBUTE_REPARSE_POINT ? final_path(path) : NULL;
    ssize_t length = full && strlen(full) < size ? snprintf(target, size, "%s", full) : -1;
    free(full);
    return length;
}

int fl_windows_chmod(const char *path, mode_t mode) {
    wide_path wide;
    DWORD attributes = mode & S_IWUSR ? FILE_ATTRIBUTE_NORMAL : FILE_ATTRIBUTE_READONLY;
    return as_posix(SetFileAttributesW(to_wide(wide, path), attributes));
}

int fl_windows_rename(const char *path, const char *target) {
    wide_path from, to;
    return MoveFileExW(to_wide(from, path), to_wide(to, target), MOVEFILE_REPLACE_EXISTING)
               ? 0 : failure_at(target);
}

/* As in POSIX, a file need not be writable to be removed. */
int fl_windows_unlink(const char *path) {
    wide_path wide;
    const wchar_t *name = to_wide(wide, path);
    DWORD attributes = GetFileAttributesW(name);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY) {
        SetFileAttributesW(name, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    }
    return as_posix(DeleteFileW(name));
}

int fl_windows_rmdir(const char *path) {
    wide_path wide;
    return as_posix(RemoveDirectoryW(to_wide(wide, path)));
}

int fl_windows_mkdir(const char *path) {
    wide_path wide;
    return as_posix(CreateDirectoryW(to_wide(wide, path), NULL));
}

int fl_windows_chdir(const char *path) {
    wide_path wide;
    return as_posix(SetCurrentDirectoryW(to_wide(wide, path)));
}

DIR *fl_windows_opendir(const char *path) {
    wide_path wide;
    struct stat status;
    if (stat(path, &status)) return NULL;
    if (!S_ISDIR(status.st_mode)) return errno = ENOTDIR, NULL;
    wchar_t *pattern = to_wide(wide, path);
    wcscat(pattern, *pattern && pattern[wcslen(pattern) - 1] == '\\' ? L"*" : L"\\*");
    DIR *listing = fl_must_allocate(sizeof *listing);
    listing->search = FindFirstFileW(pattern, &listing->found);
    listing->has_found = listing->search != INVALID_HANDLE_VALUE;
    /* The root of an empty drive has not even `.` in it. */
    if (listing->has_found || GetLastError() == ERROR_FILE_NOT_FOUND) return listing;
    fl_windows_failure();
    free(listing);
    return NULL;
}

struct dirent *fl_windows_readdir(DIR *listing) {
    if (!listing->has_found) return NULL;
    free(listing->entry.d_name);
    listing->entry.d_name = fl_narrow(listing->found.cFileName);
    listing->has_found = FindNextFileW(listing->search, &listing->found) != 0;
    return &listing->entry;
}

void fl_windows_closedir(DIR *listing) {
    if (listing->search != INVALID_HANDLE_VALUE) FindClose(listing->search);
    free(listing->entry.d_name);
    free(listing);
}
#endif
