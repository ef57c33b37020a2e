"""A program prints in the sandbox what it prints under the plain interpreter."""

import subprocess
import sys

import pytest

from escola_tui.runner.check import execute

pytestmark = pytest.mark.slow

STDIN, ARGV = "Ana\n3\nJoão", ["a b", "--help", "ç"]
READLINE = "const rl = require('readline').createInterface({ input: process.stdin });\n"
PROGRAMS = [
    ("py", "import sys\nprint(sys.argv[1:], __name__, sys.stdin.read().split())"),
    ("py", "import sys\nprint(input())\nfor line in sys.stdin:\n    sys.stdout.write(line.upper())"),
    ("py", "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.readline())\nsys.exit(3)"),
    ("py", "import csv, datetime, decimal, json, pathlib, random, re, statistics, unittest, uuid\nprint('ok')"),
    ("py", "import asyncio\nasync def f():\n    await asyncio.sleep(0.01)\n    print(1)\nasyncio.run(f())"),
    ("py", "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print(1))).start()"),
    ("py", "import os, shutil\nos.makedirs('a/b')\nopen('a/b/c', 'w').close()\nshutil.copy('a/b/c', 'd')\n"
           "os.rename('d', 'a/d')\nprint(sorted(os.listdir('a')))\nshutil.rmtree('a')"),
    ("py", "import os, shutil, sys\nos.mkdir('a')\nopen('a/b', 'w').close()\nshutil.copytree('a', 'c')\n"
           "shutil.copy2('a/b', 'c/d')\nsys.audit('_winapi.CopyFile2', 'a/b', 'e', 0)\nprint(sorted(os.listdir('c')))"),
    ("py", "import datetime\nprint(datetime.datetime.strptime('01/02/2024', '%d/%m/%Y'), 'é'.encode('cp1252'))"),
    ("py", "class A: pass\nprint(A, type(A()), input, open)\nprint('x' * 100_000)"),
    ("js", "console.log(process.argv.slice(2), process.argv.length, require.main === module, this)"),
    ("js", "console.log({ a: [1, { b: { c: {} } }], s: 'x' }, [, 1], new Map([[1, 2]]), -0, 1n, class A {}, null);\n"
           "console.log('%s=%d', 'a', 1); console.table([{ a: 1 }]); console.group('g'); console.info(1);\n"
           "console.error('aside'); process.stdout.write('end')"),
    ("js", "console.log(require('fs').readFileSync(0, 'utf8').split('\\n'))"),
    ("js", "console.log(require('node:fs').readFileSync('/dev/stdin').toString())"),
    ("js", READLINE + "const all = []; rl.on('line', (l) => all.push(l)).on('close', () => console.log(all))"),
    ("js", READLINE + "(async () => { for await (const line of rl) console.log(line); console.log('end') })()"),
    ("js", READLINE + "rl.question('', (a) => rl.question('', (b) => { console.log(a, b); rl.close() }))"),
    ("js", "let s = ''; process.stdin.on('data', (d) => (s += d)).on('end', () => console.log(s))"),
    ("js", "setTimeout(() => console.log(4), 5); Promise.resolve().then(() => console.log(3));\n"
           "process.nextTick(() => console.log(2)); console.log(1); process.on('exit', () => console.log(5))"),
    ("js", "let n = 0; const t = setInterval(() => { console.log(n); if (++n > 2) clearInterval(t) }, 1)"),
    ("js", "setTimeout(() => console.log('never'), 50); try { process.exit(2) } finally { console.log('never') }"),
    ("js", "process.exitCode = 1; console.log((1234.5).toLocaleString('pt-BR'), '😀'.repeat(40000))"),
    ("js", "const fs = require('fs/promises'); fs.writeFile('a', 'x').then(() => fs.readFile('a', 'utf8'))\n"
           ".then(console.log).then(() => fs.readFile('b')).catch((e) => console.log(e instanceof Error, e.code))"),
    ("js", "require('fs').writeFileSync('m.js', 'exports.a = 1'); console.log(require('./m.js'))"),
    ("js", "import('node:path').then((path) => console.log(path.basename('a/b')))"),
    ("mjs", "import * as fs from 'fs';\nimport { argv } from 'node:process';\n"
            "console.log(await Promise.resolve(argv[2]), fs.readFileSync(0, 'utf8'))"),
]  # fmt: skip


@pytest.mark.parametrize(("suffix", "code"), PROGRAMS)
def test_a_program_behaves_as_it_does_outside(tmp_path, suffix, code):
    # Windows has no /dev/stdin. The sandbox has, so that a program from a tutorial works there too.
    outside = code.replace("'/dev/stdin'", "0") if sys.platform == "win32" else code
    (tmp_path / f"main.{suffix}").write_text(outside, encoding="utf-8")
    (tmp_path / "typed").write_bytes(STDIN.encode())
    command = [sys.executable, "-Xutf8"] if suffix == "py" else ["node"]
    with (tmp_path / "typed").open("rb") as typed:
        plain = subprocess.run(
            [*command, f"main.{suffix}", *ARGV], stdin=typed, capture_output=True, cwd=tmp_path, encoding="utf-8"
        )

    result = execute("python" if suffix == "py" else "javascript", code, argv=ARGV, stdin=STDIN)

    assert (result.stdout, result.ok) == (plain.stdout, plain.returncode == 0), result.ending


def test_readline_leaves_out_its_prompts_and_loses_no_line_between_questions():
    code = """
        import { createInterface } from "node:readline/promises";
        const rl = createInterface({ input: process.stdin, output: process.stdout });
        const name = await rl.question("Name? ");
        await new Promise((done) => setTimeout(done, 20));
        console.log(name, await rl.question("Age? "));
    """
    result = execute("javascript", code, stdin=STDIN)
    assert (result.stdout, result.error) == ("Ana 3\n", "")


def test_an_execution_names_its_error_and_keeps_what_came_before():
    result = execute("python", "print(open('a.txt').read())\n1 + 'a'", files={"a.txt": "é"})
    assert (result.stdout, result.ok, result.error) == ("é\n", False, "TypeError")
