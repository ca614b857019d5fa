// ROCTX for the CPU model: ranges are kept as text, "<label>", for a test to take.
#include <string>
#include <utility>

static thread_local std::string ranges, taken;

extern "C" int roctxRangePushA(const char* label) { return ranges += std::string("<") + label, 0; }
extern "C" int roctxRangePop() { return ranges += ">", 0; }
extern "C" const char* take_ranges() { return (taken = std::exchange(ranges, "")).c_str(); }
