"""Passes over the text of LLVM's IR. A plugin would have to be built for each ROCm; these serve clang 15 to 23."""
