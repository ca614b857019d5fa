// For a file that names what sparse.h declares. Its build may skip that code, and then needs no such library.
#if __has_include(<hipsparse/hipsparse.h>)
#include <hipify/libraries/sparse.h>
#endif
