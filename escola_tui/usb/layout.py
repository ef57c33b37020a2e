"""The names in a stick's folder. What a student sees is named in both languages, and in ASCII."""

from pathlib import Path

PROGRAM = "escola-program"
DATA = "escola-data"
PROGRESS_FILE = "Progresso - Progress.txt"
READ_ME = "LEIA-ME - READ ME.txt"

# Inside PROGRAM. The libraries are not under Python's own, which a student's code may read: the courses are in them.
PYTHON = Path("python")
NODE = Path("node")
LIBRARIES = Path("lib")
MODEL_CLIENTS = Path("model-clients.zip")
LICENSES = Path("licenses")
CONTENTS = Path("CONTENTS.txt")
