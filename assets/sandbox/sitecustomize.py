"""In a watched run, names each library that the skill's own code imports and that is not installed.

On request it supplies a stand-in, so that the code after the import runs too.
"""
import os
import sys


class Anything(type):
    """Can be called, indexed, subclassed and used in a with statement or as a decorator."""

    def __getattr__(cls, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return cls

    def same(cls, *args, **keywords):
        return cls

    __call__ = __getitem__ = __setitem__ = __enter__ = __or__ = __ror__ = same
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = same

    def __exit__(cls, *error):
        return False

    def __iter__(cls):
        return iter(())


class Finder:
    supplied = set()

    def find_spec(self, name, path=None, target=None):
        importer = sys._getframe(1)
        while importer.f_back and importer.f_code.co_filename.startswith("<frozen importlib"):
            importer = importer.f_back
        file = importer.f_code.co_filename
        file = file if file.startswith("<frozen") else os.path.realpath(file)
        is_own = file.startswith((os.environ.get("SKILL_DIR", "/"), os.getcwd())) and "site-packages" not in file
        if name.partition(".")[0] not in self.supplied and (path is not None or not is_own):
            return None
        print(f"No module named {name!r}", file=sys.stderr)
        if "STAND_IN_LIBRARIES" not in os.environ:
            return None
        from importlib.machinery import ModuleSpec

        self.supplied.add(name)
        return ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        anything = Anything("anything", (), {})
        module.__getattr__ = lambda name: getattr(anything, name)


sys.meta_path.append(Finder())
