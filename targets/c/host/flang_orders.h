/* The host of a plan. It permits every order, and a failed order answers `Failure`.
 *
 * The first response to an order stands. So an order may go on after a refusal, with the empty text
 * that it was given, and needs to stop only where it would do harm. */
#ifndef FLANG_ORDERS_H
#define FLANG_ORDERS_H

#include "flang_posix.h"

typedef struct fl_host {
    fl_context *cx;
    char **words;
    const fl_type *responses;
    const fl_constructor *order;
    const char *fields;
    fl_list response; /* A slot. */
    fl_list kept;     /* Strings that last until the order ends, however it ends. */
    fl_bool has_responded;
    double silence;
    uint64_t draws;
    int status; /* -1 until the plan ends. */
} fl_host;

typedef void fl_order(fl_host *host);

/* flang_plan.c */
int fl_run_plan(fl_context *cx, char **words);
const void *fl_field(const fl_host *host, size_t position);
fl_text fl_text_field(const fl_host *host, size_t position);
double fl_number_field(const fl_host *host, size_t position);
void fl_respond(fl_host *host, const char *alias, const void *first, const void *second,
                const void *third);
fl_text fl_keep(fl_host *host, fl_text text);
fl_text fl_phrase(fl_host *host, const char *key, fl_text hole);
fl_text fl_quoted(fl_host *host, fl_text text);
fl_text fl_shown(fl_host *host, double number);
void fl_refuse(fl_host *host, const char *key, size_t count, const fl_text *holes);
void fl_refuse_for(fl_host *host, const char *key, fl_text subject, int error);
fl_text fl_decode(fl_host *host, fl_text octets, fl_text subject);
char *fl_terminated(fl_host *host, fl_text text);
char *fl_path(fl_host *host, fl_text path);
fl_bool fl_has_zero(fl_text text);

/* flang_streams.c. Octets are held as a string that may not be UTF-8. */
uint64_t fl_draw_bits(fl_host *host);
int fl_read_some(fl_host *host, int descriptor, fl_text *octets, size_t *count);
double fl_milliseconds(void);
void fl_write_stream(fl_host *host, int descriptor, fl_text text);
fl_order fl_read_line_with_limit;
fl_order fl_read_arguments, fl_read_variable, fl_read_line, fl_read_input, fl_write_output,
    fl_write_errors, fl_stream_kind, fl_current_time, fl_monotonic_time, fl_random_number, fl_exit;

/* flang_editor.c */
fl_order fl_read_edited_line;

/* flang_files.c */
fl_order fl_read_file, fl_write_file, fl_read_octets, fl_write_octets, fl_path_kind, fl_file_size,
    fl_full_path, fl_own_path, fl_list_directory, fl_make_directory, fl_make_temporary_directory,
    fl_change_directory, fl_rename, fl_copy_file, fl_remove_file;

/* flang_children.c */
fl_order fl_run_process, fl_run_process_with_input, fl_run_process_with_limit,
    fl_run_process_attached, fl_limit_silence;

#endif
