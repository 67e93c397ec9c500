/* The values of flang in C, and the tables that describe a program.
 *
 * All memory belongs to a context, and there is no mutable global. A count of 0 marks static
 * data, which is never written. A failure jumps to the entry, which frees the whole heap. */
#ifndef FLANG_RUNTIME_H
#define FLANG_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

typedef struct fl_context fl_context;

typedef unsigned char fl_bool;
typedef unsigned char fl_null; /* Always 0. */
typedef int fl_tag;            /* A constructor's position, from 0. */

/* The first member of every heap record or variant. */
typedef struct fl_cell {
    uint32_t count;
    fl_tag tag;
} fl_cell;

/* How to copy and drop a run of values of one type. */
typedef struct fl_items {
    size_t size;
    void (*dup)(const void *items, size_t count); /* Both are NULL when nothing is counted. */
    void (*drop)(fl_context *cx, void *items, size_t count);
    fl_bool may_hold_own_list; /* Then a shared buffer is never written: it could hold itself. */
} fl_items;

/* The head of a list's or a string's storage. The items follow it. */
typedef struct fl_buffer {
    uint32_t count;
    uint32_t capacity;
    uint32_t first; /* The filled items are first to last - 1. */
    uint32_t last;
    const fl_items *items;
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding; /* So that items of any type start at the same place. */
#endif
} fl_buffer;

typedef struct fl_list {
    fl_buffer *buffer;
    uint32_t start;
    uint32_t length;
} fl_list;

/* UTF-8 with no terminator. A literal has no owner. */
typedef struct fl_text {
    const char *bytes;
    fl_buffer *owner;
    uint32_t size;
    uint32_t length; /* In characters. */
} fl_text;

/* Any value in its outside form. */
typedef struct fl_datum *fl_data;

typedef enum fl_kind {
    FL_NUMBER, FL_STRING, FL_BOOLEAN, FL_NULL, FL_DATA, FL_LIST,
    FL_OPTIONAL, /* Constructor 0 is absence, and 1 holds the value. */
    FL_RECORD, FL_SUM, FL_FUNCTION
} fl_kind;

typedef enum fl_layout {
    FL_BUILT_IN, /* The kinds up to FL_LIST. */
    FL_BARE_TAG, /* An fl_tag: no constructor has a field. */
    FL_STRUCT,   /* By value. It starts with an fl_tag when there are several constructors. */
    FL_CELL      /* An fl_cell pointer. A constructor with no field is a bare fl_cell. */
} fl_layout;

typedef enum fl_range { FL_UNBOUNDED, FL_NAT, FL_INTEGER, FL_WEIGHT } fl_range;

typedef struct fl_type fl_type;

/* A field, a capture or a parameter. `alias` is the English name of a built-in field. */
typedef struct fl_member {
    fl_text name, alias;
    const fl_type *type;
    size_t offset; /* From the start of the struct or of the cell. */
} fl_member;

/* The `alias` of a function value is what equality compares in place of its name. */
typedef struct fl_constructor {
    fl_text name, alias;
    fl_bool is_admitted; /* 0 for a function value that cannot come from outside. */
    size_t cell_size;
    size_t member_count;
    const fl_member *members;
} fl_constructor;

struct fl_type {
    fl_text name;
    fl_kind kind;
    fl_layout layout;
    fl_range range;
    const fl_items *items;  /* Of this type itself. */
    const fl_type *element; /* Of a list. */
    size_t constructor_count;
    const fl_constructor *constructors;
};

/* `invoke` consumes the arguments and gives a result that the caller owns. */
typedef struct fl_function {
    fl_text name;
    size_t parameter_count;
    const fl_member *parameters;
    const fl_type *outcome;
    void (*invoke)(fl_context *cx, void *const *arguments, void *outcome);
} fl_function;

/* A function that the program takes as a value, with one set of captures. */
typedef struct fl_taken {
    fl_text name;
    size_t capture_count;
    const fl_text *captures;
} fl_taken;

/* A row of the catalogue. `{0}` to `{9}` are the holes. */
typedef struct fl_message {
    const char *key, *code, *wording;
} fl_message;

typedef struct fl_program {
    uint64_t max_steps, max_depth; /* 0 lifts a limit. */
    size_t message_count;
    const fl_message *messages;
    size_t function_count; /* What the driver can call, in program order. */
    const fl_function *const *functions;
    size_t taken_count;
    const fl_taken *taken;
    const fl_function *plan_start, *plan_step;
} fl_program;

/* For a host program. A context serves one thread at a time; NULL means no memory. */
fl_context *fl_open(const fl_program *program);
void fl_close(fl_context *cx);

/* 0 lifts a limit. */
void fl_set_limits(fl_context *cx, uint64_t max_steps, uint64_t max_depth);

/* How many bytes of the caller's stack a call may use: 256 KiB unless set. */
void fl_set_stack_budget(fl_context *cx, size_t bytes);

/* Check and copy the arguments, and call. The outcome stays valid until the next call ends. */
fl_bool fl_call(fl_context *cx, const fl_function *function, const void *const *arguments,
                void *outcome);

/* After a call that gave 0. Both stay valid until the next call. */
const char *fl_failure_code(const fl_context *cx);
const char *fl_failure_message(const fl_context *cx);

/* An argument that reads the host's own UTF-8. */
fl_text fl_string(const char *terminated);

/* A list argument holds a copy of the items' bytes. With no memory for it, the call fails. */
fl_list fl_make_list(const void *items, size_t count, size_t item_size);
void fl_free_list(fl_list list);

static inline void *fl_list_items(fl_list list, size_t item_size) {
    return (char *)list.buffer + sizeof(fl_buffer) + list.start * item_size;
}

/* The items of a list, as an array of T. */
#define FL_ITEMS(T, list) ((T *)fl_list_items(list, sizeof(T)))

#endif
