"""A small course that uses every key of format 2."""

from tests.support.course_copy import CourseCopy

COURSE = """\
format = 2
id = "varied"
language = "python"
locales = ["pt-BR", "en"]
title = { pt-BR = "Curso", en = "Course" }
roadmap = ["taxi"]

[[units]]
id = "one"
title = { pt-BR = "Um", en = "One" }
lessons = ["taxi"]
can_build = { pt-BR = "Um taxímetro.", en = "A taximeter." }
"""
LESSON = """\
title = { pt-BR = "Táxi", en = "Taxi" }

[[questions]]
id = "sum"
parameters.n = [2, 5, 7]
parameters.total = [3, 6, 8]
code = "print(1 + {{n}})"
answer = "{{total}}"

[[questions]]
id = "count"
kind = "puzzle"
code = "for n in range(2):\\n    print(n)"
distractors = ["for n in range(1, 2):"]
answer = "0\\n1"

[[exercises]]
id = "fare"
entry = "fare"
parameters.rate = [3, 2, 6]
parameters.price = [17, 13, 29]
parameters.driver = { pt-BR = "'Zé' | name", en = "'Jo' | name" }
prompt = { pt-BR = "{{driver}} cobra {{rate}}.", en = "{{driver}} charges {{rate}}." }
hints = { pt-BR = ["São {{rate}}."], en = ["It is {{rate}}."] }
starter = "def fare(km):\\n    return {{rate}}"
solution = "def fare(km):\\n    return 5 + km * {{rate}}"
cases = [{ args = [4], expected = "{{price}}" }, { args = [10], expected = 35 }]
inputs.args = "0..90"

[[exercises.mistakes]]
code = "def fare(km): return km * {{rate}}"
message = { pt-BR = "Só {{rate}}?", en = "Only {{rate}}?" }

[[exercises]]
id = "greet"
kind = "puzzle"
prompt = { pt-BR = "Ordene.", en = "Order these." }
solution = "word = input()\\nprint(word, word)"
distractors = ["print('word')"]
cases = [{ stdin = "a\\n", stdout = "a a" }, { stdin = "b\\n", as_solution = true }]
"""
TOML = "taxi/lesson.toml"


def varied_course(folder):
    (folder / "empty" / "lessons").mkdir(parents=True)
    course = CourseCopy(folder / "empty", folder / "course")
    course.write("course.toml", COURSE)
    course.write(TOML, LESSON)
    for locale in ("pt-BR", "en"):
        course.write(f"taxi/{locale}.md", "## One\n\nText.\n")
        course.write(f"taxi/example-{locale}.md", f"In {locale}:\n\n```python\nprint(2 ** 3)\n```\n")
    return course
