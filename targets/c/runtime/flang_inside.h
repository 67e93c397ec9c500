/* What the files of the runtime, the driver and the host share, and generated code never sees. */
#ifndef FLANG_INSIDE_H
#define FLANG_INSIDE_H

#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
#endif

#ifndef __wasm__
#include <setjmp.h>
#endif
#include <stdlib.h>
#include <string.h>

#include "flang_code.h"

#define FL_SPARE_SIZES 11 /* Blocks of 1 KiB, 2 KiB and so on are kept for reuse. */
#define FL_LARGEST_SPARE ((size_t)2 * FL_SMALL_BYTES << (FL_SPARE_SIZES - 1))
#define FL_CURSORS 4
#define FL_NEAR 32 /* Characters. So short a walk is not worth a cursor. */
#define FL_FAILED_STATUS 3

typedef struct fl_block {
    struct fl_block *previous, *next;
} fl_block;

typedef struct fl_pending {
    fl_cell *cell;
    fl_freer *freer;
} fl_pending;

/* Where a long string that is not ASCII was last read. */
typedef struct fl_cursor {
    fl_text text;
    size_t index, offset;
} fl_cursor;

/* All of a context. */
typedef struct fl_state {
    fl_context cx;
    const fl_program *program;
    uint64_t max_steps, max_depth;
    size_t stack_budget;

    fl_block blocks; /* A ring of everything that came from malloc. */
    char *fresh;
    size_t fresh_size, chunk_count, live_blocks;
    fl_bool has_slow_huge_pages;
    void *spares[FL_SPARE_SIZES];
    fl_pending *pending;
    size_t pending_count, pending_capacity;
    fl_bool is_freeing_deep;
    fl_cursor cursors[FL_CURSORS];
    size_t next_cursor; /* How many have been set. */

#ifndef __wasm__
    jmp_buf *entry;
#endif
    /* WebAssembly has no longjmp, so a failure ends the instance. This tells of it first. */
    void (*last_words)(fl_context *cx, void *data);
    void *listener;
    const char *code, *message;
    size_t message_size;
    char *own_message;
    fl_list outcome; /* What the host program's last call gave, as a list of one. */
    enum { FL_TO_SHOW, FL_TO_COPY_IN, FL_TO_COMPARE } purpose; /* Of fl_enclose. */
} fl_state;

static inline fl_state *fl_state_of(fl_context *cx) { return (fl_state *)cx; }

/* flang_memory.c */
size_t fl_block_size(size_t size);
void *fl_enlarge_block(fl_context *cx, void *memory, size_t size);
void fl_clear_heap(fl_context *cx);
void fl_check_heap(fl_context *cx);

/* flang_list.c */
size_t fl_spare_room(size_t total, size_t wanted, size_t present);

/* flang_text.c */
void fl_forget_cursors(fl_context *cx, const fl_buffer *owner);
size_t fl_valid_utf8(const char *bytes, size_t size);
fl_text fl_text_copy(fl_context *cx, const char *bytes, size_t size);
fl_text fl_add_quoted(fl_context *cx, fl_text text, fl_text content);
fl_text fl_quote(fl_context *cx, fl_text content);

FL_INLINE fl_bytes fl_unsized(fl_text text, uint64_t *sizes) {
    *sizes = FL_SIZES(text.size, text.length);
    return (fl_bytes){text.bytes, text.owner};
}

static inline fl_bool fl_may_have_cursor(fl_context *cx, const fl_buffer *owner) {
    return fl_state_of(cx)->next_cursor && !(owner && owner->capacity <= FL_NEAR);
}

/* flang_number.c */
fl_bool fl_read_number(fl_context *cx, fl_text text, double *number);

/* flang_failure.c */
const fl_message *fl_find_message(fl_context *cx, const char *key);
fl_text fl_render(fl_context *cx, const char *key, size_t count, const fl_text *holes);
fl_text fl_error_cause(fl_context *cx, int error);

/* flang_data.c */
enum { FL_IS_NULL, FL_IS_FALSE, FL_IS_TRUE, FL_IS_NUMBER, FL_IS_STRING, FL_IS_LIST,
       FL_IS_RECORD, FL_IS_VARIANT };

/* A datum has only as many of these members as its tag needs. */
struct fl_datum {
    fl_cell head;
    double number;
    fl_text text;  /* A string, or the name of a variant. */
    fl_list items; /* Of a list, or the values of the fields. */
    fl_list names;
};

fl_data fl_data_new(fl_context *cx, fl_tag tag);
fl_data fl_data_of_number(fl_context *cx, double number);
fl_data fl_data_of_text(fl_context *cx, fl_tag tag, fl_text text);
void fl_data_add(fl_context *cx, fl_data data, fl_data item);
void fl_data_add_field(fl_context *cx, fl_data data, fl_text name, fl_data value);
fl_data fl_data_field(fl_data data, fl_text name, size_t likely);
fl_list fl_name_table(fl_context *cx, size_t count);
fl_tag *fl_name_slot(fl_list table, fl_list names, fl_text name);
const fl_constructor *fl_constructor_of(const fl_type *type, const void *value);
const char *fl_fields_of(const fl_type *type, const void *value);
char *fl_construct(fl_context *cx, const fl_type *type, const fl_constructor *made, void *value);

/* flang_admit.c */
fl_list fl_slot(fl_context *cx, const fl_type *type);
fl_list fl_invoke(fl_context *cx, const fl_function *function, size_t count, fl_list *arguments);
fl_list fl_enter(fl_context *cx, const fl_function *function, fl_data arguments);

/* flang_runtime.c */
FL_NO_RETURN void fl_abandon_call(fl_context *cx);
fl_bool fl_protect(fl_context *cx, void (*work)(fl_context *cx, void *data), void *data);

/* flang_process.c */
fl_bool fl_on_large_stack(fl_context *cx, void (*run)(fl_context *cx, void *data), void *data);
int fl_main(const fl_program *program, int (*run)(fl_context *cx, char **words), char **words);
int fl_write_all(int descriptor, const char *bytes, size_t size);
void fl_report(fl_text code, fl_text message);
void fl_report_failure(fl_context *cx);

#endif
