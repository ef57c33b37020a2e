"""A real Ollama on loopback, with a model so small that it obeys no instruction."""

import contextlib
import os
import shutil
import socket
import subprocess
import time

import psutil

WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2-135m"
_PACKAGES = ("ollama=0.24.0=cpu*", "huggingface_hub")
_FILES = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_MODELFILE = '''FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
# In Portuguese it rambles for thousands of tokens.
PARAMETER num_predict 256
PARAMETER num_thread THREADS
'''


@contextlib.contextmanager
def serving(cache, threads):
    """Yields the base URL. Whatever is missing is fetched into `cache`, once."""
    cache.mkdir(parents=True, exist_ok=True)
    ollama, weights = _program("ollama", cache), cache / "weights"
    if not all((weights / name).exists() for name in _FILES):
        subprocess.run([_program("hf", cache), "download", WEIGHTS, *_FILES, "--local-dir", weights], check=True)
    (weights / "Modelfile").write_text(_MODELFILE.replace("THREADS", str(threads)), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(cache / "models")}
    env = os.environ | settings | {"HOME": str(cache), "NO_PROXY": "127.0.0.1"}
    with (cache / "ollama.log").open("wb") as log:
        server = psutil.Popen([ollama, "serve"], env=env, stdout=log, stderr=log)
        try:
            _wait_for(server, port, log.name)
            subprocess.run([ollama, "create", MODEL, "-q", "q8_0"], cwd=weights, env=env, stderr=log, check=True)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            _stop(server)


def _program(name, cache):
    tools = cache / "tools"
    if found := shutil.which(name, path=tools / "bin") or shutil.which(name):
        return found
    if installer := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        subprocess.run([installer, "create", "-q", "-y", "-p", tools, "-c", "conda-forge", *_PACKAGES], check=True)
        return tools / "bin" / name
    raise SystemExit(f"`{name}` is not on PATH. Install Ollama and huggingface_hub, or micromamba to fetch them.")


def _wait_for(server, port, log):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.2)
    raise SystemExit(f"Ollama did not start: see {log}")


def _stop(server):
    """The model runs in a child of the server."""
    with contextlib.suppress(psutil.NoSuchProcess):
        family = [server, *server.children(recursive=True)]
        server.terminate()
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()
