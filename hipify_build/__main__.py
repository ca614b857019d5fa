import sys

from hipify_build._cli import main

sys.exit(main())
