#include "flang_driver.h"

extern const fl_program FL_PROGRAM;

int main(void) { return fl_main(&FL_PROGRAM, fl_serve, NULL); }
