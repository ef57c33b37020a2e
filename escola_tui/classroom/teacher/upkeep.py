"""Looking after a class's files: the edition of its course, its folder, its passphrase and its backup."""

from pathlib import Path

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.folder import ClassFolder, is_inside, stored_folder
from escola_tui.classroom.teacher.class_file import COURSE_TABLES, header_for, write_class_file
from escola_tui.classroom.teacher.class_store import ClassStore, folder_for_class, keep_course
from escola_tui.curriculum.loader import find_course, load_course


class Upkeep:
    """`Classroom.upkeep`."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    @property
    def course_source(self) -> str:
        """Where the teacher's own course is edited. Empty for a built-in one."""
        return self._store.register.terms.source

    def publish(self, id_or_path: str | None = None) -> bool:
        """Send the course as it is now, by default from where it last came. False if it hasn't changed."""
        before = self._store.register.edition
        name = id_or_path or self.course_source or before.built_in or before.id
        course = load_course(find_course(name))
        if course.id != before.id:
            raise BadInput("classroom.other_course", found=course.id, expected=before.id)
        publication = editions.publication_of(course, name)
        for packed in publication.packed:
            keep_course(self._store.path, packed)
        self._store.change(lambda register, revision: register.with_course(publication, revision))
        editions.keep_only(self._store.path, before, publication.latest)
        return publication.latest != before

    def older_seats_sentence(self, say: Translator) -> str:
        """What to tell the teacher when computers of the first release cannot have the class's course, or nothing."""
        register = self._store.register
        if register.needs_format_2:
            return say("classroom.older_seats_cannot_join")
        is_left_behind = register.edition != register.terms.edition and self._store.course.file.format > 1
        return say("classroom.older_seats_keep_course") if is_left_behind else ""

    def move_to(self, folder: ClassFolder) -> None:
        """Use another folder: the same one under a new path, or a new one, which gets the collected work."""
        folder = folder_for_class(folder, self._store.key)
        self._store.change_header(lambda header: header.replace(folder=str(folder)))
        self._store.collect(None, thorough=True)

    @property
    def has_passphrase(self) -> bool:
        return self._store.header.salt is not None

    def set_passphrase(self, passphrase: str | None) -> None:
        self._store.change_header(
            lambda header: header_for(header.name, stored_folder(header.folder), self._store.key, passphrase)
        )

    def back_up(self, file: Path) -> None:
        """Write the key, the register and the teacher's own course, under the class's passphrase if it has one."""
        store, register = self._store, self._store.register
        self.require_private(file)
        tables = zip(dict.fromkeys((register.terms.edition, register.edition)), COURSE_TABLES, strict=False)
        courses = {table: packed for edition, table in tables if (packed := store.packed_course(edition))}
        write_class_file(file, store.header, store.key, register, **courses)

    def require_private(self, file: Path) -> None:
        """Refuse a place inside the class folder for a file that will hold names, codes or work in clear."""
        if is_inside(file, self._store.folder):
            raise BadInput("classroom.inside_folder", path=file)
