"""A copy of a course, in which a test plants faults."""

import shutil


class CourseCopy:
    def __init__(self, original, folder):
        self.folder = shutil.copytree(original, folder)

    def path(self, name):
        """`course.toml`, or a lesson's file such as `arrays/en.md`."""
        return self.folder / name if name == "course.toml" else self.folder / "lessons" / name

    def read(self, name):
        return self.path(name).read_text(encoding="utf-8")

    def write(self, name, text):
        self.path(name).parent.mkdir(exist_ok=True)
        self.path(name).write_text(text, encoding="utf-8")

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def line_of(self, name, text):
        return self.read(name).partition(text)[0].count("\n") + 1
