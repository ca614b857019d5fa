"""Keep matrices in the layout of AMD's matrix cores from one product to the next. docs/architecture.md explains how."""
