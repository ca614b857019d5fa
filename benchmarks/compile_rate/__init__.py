"""How many CUDA programs compile for AMD after each translator, with no edit."""
