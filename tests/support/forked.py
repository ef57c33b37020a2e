"""Runs `escola` in a fork of a process that has already imported it, since imports are most of a short launch.

The fork is a process of its own, with the arguments, environment, folder and pipes that it was asked for, and it runs
`__main__`. Run as a script, this file is the parent; it imports nothing of the tests, so it can serve any release.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIMEOUT_SECONDS = 300
_MAX_REQUEST_BYTES = 1024 * 1024
# Python reads these as it starts, so a fork would not see them change.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")
_NOT_PRELOADED = {"ui", "serving", "usb", "providers", "harness", "_data", "__main__", "serve", "served_tab"}
_LIBRARIES = ("filelock", "fsrs", "markdown_it", "nacl.secret", "nacl.signing", "psutil", "sqlite3")
_one_at_a_time = threading.Lock()


def can_fork(env):
    """Whether a launch with these changes to the environment may be a fork. One of a benchmark never is."""
    return sys.platform == "linux" and "PYTEST_CURRENT_TEST" in os.environ and not _read_at_start(env)


def run_forked(source, arguments, stdin, env, cwd):
    """Like `subprocess.run` of `python -m escola_tui`, for the package that is in the folder `source`."""
    request = {"arguments": list(map(str, arguments)), "env": {**os.environ, **env}, "cwd": str(cwd or Path.cwd())}
    with _one_at_a_time, ThreadPoolExecutor(2) as readers:
        channel = _parent(source, _read_at_start(os.environ))
        (its_input, keys), (output, its_output), (errors, its_errors) = os.pipe(), os.pipe(), os.pipe()
        socket.send_fds(channel, [json.dumps(request).encode()], [its_input, its_output, its_errors])
        for descriptor in (its_input, its_output, its_errors):
            os.close(descriptor)
        printed = readers.map(_read_all, (output, errors))
        try:
            with contextlib.suppress(BrokenPipeError), os.fdopen(keys, "w", encoding="utf-8") as file:
                file.write(stdin)
        finally:
            status = int(channel.recv(16))
        return subprocess.CompletedProcess(request["arguments"], status, *printed)


def _read_at_start(env):
    return tuple(sorted((name, value) for name, value in env.items() if name.startswith(_READ_AT_START)))


def _read_all(descriptor):
    with os.fdopen(descriptor, encoding="utf-8") as file:
        return file.read()


@cache
def _parent(source, variables):
    """Start a parent, and return the socket to it. It ends when that is closed."""
    ours, its = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with its:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(source), str(its.fileno())],
            env={**os.environ, **dict(variables), "PYTHONPATH": str(source)},
            pass_fds=[its.fileno()],
            # Python looks at what kind of file each is only once, and those of a fork are pipes.
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
    assert ours.recv(16), process.communicate()[1].decode()
    atexit.register(process.communicate)
    atexit.register(ours.shutdown, socket.SHUT_RDWR)
    return ours


def _preload(source):
    import chardet
    from pydantic import BaseModel

    names = (path.relative_to(source).with_suffix("").parts for path in sorted(source.glob("escola_tui/**/*.py")))
    ours = [".".join(name).removesuffix(".__init__") for name in names if _NOT_PRELOADED.isdisjoint(name)]
    for name in (*ours, *_LIBRARIES):
        importlib.import_module(name)
    assert Path(sys.modules["escola_tui"].__file__).is_relative_to(source)
    chardet.detect("lição".encode("cp1252"))  # It reads its tables at the first call.
    models = BaseModel.__subclasses__()
    for model in models:
        models += model.__subclasses__()
        model.model_rebuild(raise_errors=False)


def _serve(channel):
    """Fork for each request. This returns only in a fork, which has then taken on what was asked for."""
    channel.send(b"ready")
    while True:
        message, descriptors, _, _ = socket.recv_fds(channel, _MAX_REQUEST_BYTES, 3)
        if not message:
            sys.exit()
        if child := os.fork():
            for descriptor in descriptors:
                os.close(descriptor)
            channel.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
            continue
        channel.close()
        for number, descriptor in enumerate(descriptors):
            os.dup2(descriptor, number)
            os.close(descriptor)
        request = json.loads(message)
        os.environ.clear()
        os.environ.update(request["env"])
        os.chdir(request["cwd"])
        sys.argv[1:] = request["arguments"]
        signal.alarm(TIMEOUT_SECONDS)
        return


def _leave(statuses):
    """End at once. Taking apart all that the parent loaded would cost more than most commands do."""
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    if statuses:
        os._exit(statuses[0])


def main():
    statuses = []
    atexit.register(_leave, statuses)  # The first, so it runs after those of Escola.
    gc.disable()
    _preload(Path(sys.argv[1]))
    gc.freeze()
    gc.enable()
    _serve(socket.socket(fileno=int(sys.argv[2])))
    try:
        runpy.run_module("escola_tui", run_name="__main__", alter_sys=True)
    except SystemExit as end:
        if isinstance(end.code, int):
            statuses.append(end.code)
        raise


if __name__ == "__main__":
    main()
