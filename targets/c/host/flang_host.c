#include "flang_orders.h"

extern const fl_program FL_PROGRAM;

int main(int count, char **words) { return fl_main(&FL_PROGRAM, fl_run_plan, words + (count > 0)); }
