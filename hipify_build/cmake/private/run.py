"""Run the copy of hipify-build that these CMake files came with, whichever Python CMake found."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("hipify-build needs Python 3.11 or later")
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    # Last on the path, since another environment's packages must not displace this Python's own.
    sys.path.append(os.path.abspath(os.path.join(__file__, "..", "..", "..", "..")))
    spec = PathFinder.find_spec("hipify_build", sys.path[-1:])
    if not spec or not spec.loader:
        sys.exit("these CMake files work only inside the hipify_build package")
    sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    if sys.argv[1:2] == ["cc"]:
        from hipify_build._frontends.cc import main as cc

        cc.main(sys.argv[2:])
    elif sys.argv[1:]:
        from hipify_build._frontends.cmake.bridge import main

        sys.exit(main(sys.argv[1:]))
