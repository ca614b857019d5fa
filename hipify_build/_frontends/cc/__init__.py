"""hipify-cc, which goes before the compiler in any build of a generated tree."""
