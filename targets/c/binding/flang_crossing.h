/* How values cross between Python and C, with no Python header.
 *
 * They cross as bytes that Python itself writes and reads at the speed of C. Arguments come by
 * `marshal`, which takes only the built-in types and runs no user code. Results go by `pickle`,
 * whose reader does not recurse, so that they may be of any depth. */
#ifndef FLANG_CROSSING_H
#define FLANG_CROSSING_H

#include "flang_inside.h"

#pragma GCC visibility push(default)
#include "flang_binding.h"
#pragma GCC visibility pop

/* flang_arguments.c */
fl_data fl_read_arguments(fl_caller *caller, const fl_function *function, const char *bytes);

/* flang_results.c */
void fl_write_result(fl_caller *caller, const fl_type *type, const void *value);
void fl_write_functions(fl_caller *caller, const fl_program *program);

#endif
