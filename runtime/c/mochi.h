// libmochi: all that generated code calls, and all that a C program needs to call a Mochi library.
//
// An operation of the compiler's `ir/intrinsics.py` is the function of the same name here, and is
// described there. A function borrows its arguments, but for those that the operation keeps or
// reuses. What it returns is the caller's to release. The compiler declares those of fixed types.
#ifndef MOCHI_H
#define MOCHI_H

#include "mochi_any.h"
#include "mochi_gc.h"
#include "mochi_list.h"
#include "mochi_numbers.h"
#include "mochi_panic.h"
#include "mochi_string.h"
#include "mochi_system.h"
#include "mochi_table.h"
#include "mochi_tasks.h"
#include "mochi_types.h"

#include "mochi_operations.h"

#endif
