"""Put the data folders into the wheel, inside the package `flang`, where `data_root` finds them.

Everything else about the distribution is in pyproject.toml.
"""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

FOLDERS = ["language", "packaging", "release/tarball", "self", "targets"]
FILES = [".flang-root", "LICENSE"]


class BuildWithData(build_py):
    def run(self):
        # What an earlier build left there would get into the wheel, deleted sources included.
        for package in self.packages:
            shutil.rmtree(Path(self.build_lib, package), ignore_errors=True)
        super().run()
        if not self.editable_mode:
            root = Path(self.build_lib, "flang")
            for folder in FOLDERS:
                self.copy_tree(folder, str(root / folder))
            for file in FILES:
                self.copy_file(file, str(root / file))


setup(cmdclass={"build_py": BuildWithData})
