"""Serves a real embedding model at an OpenAI-compatible address on loopback: `python -m tests.live.embeddings`.

It needs sentence-transformers, which is too large for Escola's own environment, and nothing else.
"""

import argparse
import contextlib

from tests.support.fake_openai import FakeOpenAI

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=MODEL, help="a name or a folder")
    name = parser.parse_args().model

    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    with FakeOpenAI(embed=lambda texts: model.encode(texts).tolist()) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"--base-url {server.url} --embedding-model {name}", flush=True)
        server.closing.wait()


if __name__ == "__main__":
    main()
