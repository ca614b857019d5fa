import sys

from fused_kernels.explore.cli import main

sys.exit(main())
