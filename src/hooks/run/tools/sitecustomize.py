# Python runs this at start-up, after the .pth files, when its folder is on PYTHONPATH. It points the editable installs of
# a worktree at another checkout, whichever environment holds them. A call of redirect() is appended.
import os
import sys


def redirect(worktree, checkout, lends):
    def is_inside(folder, path):
        return (path + os.sep).startswith(folder + os.sep)

    # A Python that is installed in the worktree still needs its own library.
    prefixes = [os.path.realpath(each) for each in (sys.prefix, getattr(sys, "base_prefix", sys.prefix))]
    kept = [checkout] + [each for each in prefixes if each != worktree and is_inside(worktree, each)]

    def move(path):
        real = os.path.realpath(path)
        if not is_inside(worktree, real) or "site-packages" in real or any(is_inside(each, real) for each in kept):
            return path
        moved = checkout + real[len(worktree) :]
        return path if lends and not (os.path.exists(moved) or os.path.exists(moved + ".py")) else moved

    own_folder = os.path.dirname(__file__)
    sys.path[:] = [move(path) for path in sys.path if path != own_folder]
    # For a project without a `src` folder, setuptools loads a module that maps each package to its path.
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping = getattr(finder, "MAPPING", {})
            mapping.update({package: move(path) for package, path in mapping.items()})
            for paths in getattr(finder, "NAMESPACES", {}).values():
                paths[:] = map(move, paths)

    # This module hides any other of its name, which must still run.
    own_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own_module


