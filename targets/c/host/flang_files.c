/* The orders on files and directories. */
#include "flang_orders.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#define MAX_LINKS 40
#define MAX_TRIES 100
#define BLANKS "XXXXXX"

static char *first_path(fl_host *host) { return fl_path(host, fl_text_field(host, 0)); }

/* Refuse the order if there is an error, naming its path. */
static void check(fl_host *host, const char *key, int error) {
    if (error) fl_refuse_for(host, key, fl_quoted(host, fl_text_field(host, 0)), error);
}

static void respond_text(fl_host *host, const char *alias, fl_text text) {
    fl_respond(host, alias, &text, NULL, NULL);
}

/* Gives 0, or the error. */
static int read_whole(fl_host *host, const char *path, fl_text *octets) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC, 0), error;
    size_t count;
    if (descriptor < 0) return errno;
    while (!(error = fl_read_some(host, descriptor, octets, &count)) && count) {}
    close(descriptor);
    fl_keep(host, *octets);
    return error;
}

static fl_text read_ordered(fl_host *host) {
    fl_text octets = FL_TEXT("");
    check(host, "io-read", read_whole(host, first_path(host), &octets));
    return octets;
}

void fl_read_file(fl_host *host) {
    fl_text octets = read_ordered(host);
    respond_text(host, "Read", fl_decode(host, octets, fl_quoted(host, fl_text_field(host, 0))));
}

void fl_read_octets(fl_host *host) {
    fl_text octets = read_ordered(host);
    fl_list numbers = fl_list_room(host->cx, &fl_number_items, octets.size);
    for (size_t i = 0; i < octets.size; i++) {
        numbers = FL_PUSH(double, numbers, (unsigned char)octets.bytes[i]);
    }
    fl_respond(host, "Octets", &numbers, NULL, NULL);
    fl_list_drop(host->cx, numbers);
}

/* `name` in the directory of `path`. */
static char *beside(fl_host *host, const char *path, const char *name) {
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    fl_text parts[2] = {fl_text_view(path, slash ? (size_t)(slash + 1 - path) : 0),
                        fl_string(name)};
    return fl_terminated(host, fl_keep(host, fl_text_join_parts(host->cx, 2, parts)));
}

static int write_and_close(int descriptor, fl_text octets) {
    int error = fl_write_all(descriptor, octets.bytes, octets.size);
    return close(descriptor) && !error ? errno : error;
}

static int create_file(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static int create_directory(const char *path) { return mkdir(path, 0700); }

/* Fill the blanks that end `path` until it is new. Neither Windows nor WASI has mkdtemp. */
static int create_new(fl_host *host, char *path, int (*create)(const char *path)) {
    int made, tries = 0;
    do {
        for (char *blank = path + strlen(path) - strlen(BLANKS); *blank; blank++) {
            *blank = "0123456789abcdefghijklmnopqrstuvwxyz"[fl_draw_bits(host) % 36];
        }
    } while ((made = create(path)) < 0 && errno == EEXIST && ++tries < MAX_TRIES);
    return made;
}

/* Write a sibling and rename it, so that no one sees half a file. */
static int replace_file(fl_host *host, const char *path, fl_text octets, mode_t mode) {
    char *sibling = beside(host, path, ".flang-" BLANKS);
    int descriptor = create_new(host, sibling, create_file);
    if (descriptor < 0) return errno;
    int error = write_and_close(descriptor, octets);
    if (!error && (chmod(sibling, mode & 07777) || rename(sibling, path))) error = errno;
    if (error) unlink(sibling);
    return error;
}

static const char *through_links(fl_host *host, const char *path) {
    char target[FL_LONGEST_PATH];
    ssize_t size;
    for (int i = 0; i < MAX_LINKS && (size = readlink(path, target, sizeof target - 1)) > 0; i++) {
        target[size] = '\0';
        path = beside(host, path, target);
    }
    return path;
}

static int write_whole(fl_host *host, const char *path, fl_text octets) {
    struct stat status;
    if (host->has_responded) return 0;
    if (stat(path, &status)) {
        if (errno != ENOENT) return errno;
        mode_t mask = umask(0);
        umask(mask);
        return replace_file(host, through_links(host, path), octets, 0666 & ~mask);
    }
    if (S_ISREG(status.st_mode)) {
        return replace_file(host, through_links(host, path), octets, status.st_mode);
    }
    int descriptor = open(path, O_WRONLY | O_CLOEXEC, 0);
    return descriptor < 0 ? errno : write_and_close(descriptor, octets);
}

void fl_write_file(fl_host *host) {
    fl_text content = fl_text_field(host, 1);
    check(host, "io-write", write_whole(host, first_path(host), content));
    fl_respond(host, "Written", (double[]){content.length}, NULL, NULL);
}

void fl_write_octets(fl_host *host) {
    const char *path = first_path(host);
    fl_list numbers = *(const fl_list *)fl_field(host, 1);
    fl_buffer *buffer = fl_buffer_new(host->cx, &fl_byte_items, numbers.length);
    unsigned char *bytes = (unsigned char *)(buffer + 1);
    fl_text octets =
        fl_keep(host, (fl_text){(char *)bytes, buffer, numbers.length, numbers.length});
    for (size_t i = 0; i < numbers.length; i++) {
        double number = FL_ITEMS(double, numbers)[i];
        if (!fl_is_nat(number) || number > 255) {
            fl_text holes[3] = {fl_quoted(host, fl_text_field(host, 0)),
                                fl_shown(host, (double)i + 1), fl_shown(host, number)};
            fl_refuse(host, "io-bad-octet", 3, holes);
            return;
        }
        bytes[i] = (unsigned char)number;
    }
    check(host, "io-write", write_whole(host, path, octets));
    fl_respond(host, "Written", (double[]){numbers.length}, NULL, NULL);
}

void fl_path_kind(fl_host *host) {
    struct stat status;
    const char *kind = stat(first_path(host), &status) ? "none"
                       : S_ISREG(status.st_mode)       ? "file"
                       : S_ISDIR(status.st_mode)       ? "directory" : "other";
    respond_text(host, "Read", fl_string(kind));
}

void fl_file_size(fl_host *host) {
    struct stat status = {0};
    check(host, "io-read", stat(first_path(host), &status) ? errno : 0);
    fl_respond(host, "Measured", (double[]){(double)status.st_size}, NULL, NULL);
}

static void respond_resolved(fl_host *host, const char *path, fl_text subject, fl_text named) {
    struct stat status;
    char *full = stat(path, &status) ? NULL : realpath(path, NULL);
    if (!full) {
        fl_refuse_for(host, "io-read", named, errno);
        return;
    }
    fl_text octets = fl_keep(host, fl_text_copy(host->cx, full, strlen(full)));
    free(full);
    respond_text(host, "Read", fl_decode(host, octets, subject));
}

void fl_full_path(fl_host *host) {
    fl_text quoted = fl_quoted(host, fl_text_field(host, 0));
    respond_resolved(host, first_path(host), fl_phrase(host, "subject-full-path", quoted), quoted);
}

void fl_own_path(fl_host *host) {
    char path[FL_LONGEST_PATH] = "/proc/self/exe";
#if defined(__APPLE__)
    _NSGetExecutablePath(path, (uint32_t[]){sizeof path});
#elif defined(_WIN32)
    fl_windows_own_file(path, sizeof path);
#endif
    fl_text subject = fl_render(host->cx, "subject-own-path", 0, NULL);
    respond_resolved(host, path, subject, subject);
}

static int compare_names(const void *left, const void *right) {
    return (int)fl_text_compare(*(const fl_text *)left, *(const fl_text *)right);
}

/* A name that is not UTF-8 is left out, since no program could mention it. */
void fl_list_directory(fl_host *host) {
    DIR *directory = opendir(first_path(host));
    fl_list names = FL_EMPTY_LIST;
    if (!directory) {
        check(host, "io-list", errno);
        return;
    }
    for (struct dirent *entry; (entry = readdir(directory));) {
        const char *name = entry->d_name;
        size_t size = strlen(name);
        if (!strcmp(name, ".") || !strcmp(name, "..") || fl_valid_utf8(name, size) != size) {
            continue;
        }
        names =
            FL_APPEND(host->cx, fl_text, &fl_text_items, names, fl_text_copy(host->cx, name, size));
    }
    closedir(directory);
    qsort(FL_ITEMS(fl_text, names), names.length, sizeof(fl_text), compare_names);
    fl_respond(host, "Listed", &names, NULL, NULL);
    fl_list_drop(host->cx, names);
}

/* Gives 0, or the error. */
static int make_with_parents(char *path) {
    struct stat status;
    char *slash = strrchr(path, '/');
    int error = mkdir(path, 0777) ? errno : 0;
    if (error == ENOENT && slash && slash != path) {
        *slash = '\0';
        error = make_with_parents(path);
        *slash = '/';
        if (!error || error == EEXIST) error = mkdir(path, 0777) ? errno : 0;
    }
    return error && !stat(path, &status) && S_ISDIR(status.st_mode) ? 0 : error;
}

void fl_make_directory(fl_host *host) {
    char *path = first_path(host);
    if (*path) check(host, "io-make-directory", make_with_parents(path));
    respond_text(host, "Created", fl_text_field(host, 0));
}

void fl_make_temporary_directory(fl_host *host) {
    fl_text prefix = fl_text_field(host, 0);
    if (fl_has_zero(prefix) || strchr(fl_with_slashes(fl_terminated(host, prefix)), '/')) {
        fl_refuse(host, "io-bad-prefix", 1, (fl_text[1]){fl_quoted(host, prefix)});
    }
    const char *chosen = getenv("TMPDIR");
    fl_text subject = fl_phrase(host, "subject-variable", FL_TEXT("\"TMPDIR\""));
    if (!chosen || !*chosen) chosen = FL_TEMPORARY_DIRECTORY;
    fl_text parent = fl_decode(host, fl_string(chosen), subject);
    if (host->has_responded) return;
    fl_text slash = fl_string(parent.bytes[parent.size - 1] == '/' ? "" : "/");
    fl_text parts[4] = {parent, slash, prefix, FL_TEXT(BLANKS)};
    char *path = fl_terminated(host, fl_keep(host, fl_text_join_parts(host->cx, 4, parts)));
    int error = create_new(host, fl_with_slashes(path), create_directory) ? errno : 0;
    if (error) fl_refuse_for(host, "io-temporary", fl_quoted(host, parent), error);
    respond_text(host, "Created", fl_decode(host, fl_string(path), subject));
}

void fl_change_directory(fl_host *host) {
    const char *path = first_path(host);
    if (*path) check(host, "io-change-directory", chdir(path) ? errno : 0);
    fl_respond(host, "Nothing yet", NULL, NULL, NULL);
}

static void end_transfer(fl_host *host, const char *key, int error) {
    fl_text path = fl_text_field(host, 0), target = fl_text_field(host, 1);
    if (error) {
        fl_text holes[3] = {fl_quoted(host, path), fl_quoted(host, target),
                            fl_error_cause(host->cx, error)};
        fl_refuse(host, key, 3, holes);
    }
    respond_text(host, "Created", target);
}

void fl_rename(fl_host *host) {
    const char *path = first_path(host), *target = fl_path(host, fl_text_field(host, 1));
    if (host->has_responded) return;
    end_transfer(host, "io-rename", rename(path, target) ? errno : 0);
}

void fl_copy_file(fl_host *host) {
    const char *path = first_path(host), *target = fl_path(host, fl_text_field(host, 1));
    fl_text octets = FL_TEXT("");
    struct stat status;
    if (host->has_responded) return;
    int error = stat(path, &status) ? errno : read_whole(host, path, &octets);
    end_transfer(host, "io-copy",
                 error ? error : replace_file(host, target, octets, status.st_mode));
}

void fl_remove_file(fl_host *host) {
    const char *path = first_path(host);
    struct stat status;
    if (!*path) return;
    fl_bool has_failed =
        lstat(path, &status) || (S_ISDIR(status.st_mode) ? rmdir(path) : unlink(path));
    check(host, "io-remove", has_failed ? errno : 0);
    fl_respond(host, "Removed", NULL, NULL, NULL);
}
