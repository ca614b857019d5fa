- id: hipify-build
  name: audit the ROCm build
  description: Finds what would break or change the ROCm build. It needs no GPU toolkit, and writes nothing.
  entry: hipify-build --dry-run --strict
  language: python
  pass_filenames: false
  # A commit that only deletes or renames a file can leave a dead pattern.
  always_run: true
