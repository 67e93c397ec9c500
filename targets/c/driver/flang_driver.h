/* The driver: one JSON request on a line in, one reply out. */
#ifndef FLANG_DRIVER_H
#define FLANG_DRIVER_H

#include "flang_inside.h"

/* JSON as data. An object is a record, whose names may repeat, and a number is a variant that is
 * named by its text. */
fl_data fl_read_request(fl_context *cx, const char *bytes, size_t size);

fl_data fl_shrink_tagged(fl_context *cx, fl_data json);
fl_data fl_read_tagged(fl_context *cx, fl_data json, size_t depth);
fl_text fl_add_tagged(fl_context *cx, fl_text text, fl_data value);

int fl_serve(fl_context *cx, char **words);

#endif
