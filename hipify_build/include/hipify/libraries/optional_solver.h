// For a file that names what solver.h declares. Its build may skip that code, and then needs no such library.
#if __has_include(<hipsolver/hipsolver.h>)
#include <hipify/libraries/solver.h>
#endif
