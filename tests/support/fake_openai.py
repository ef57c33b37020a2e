"""A stand-in for an OpenAI-compatible server, in the shapes that Ollama uses. See `fake_server` for the script."""

import json

from tests.support.fake_server import Error, FakeServer, Raw, Reply, Request, pieces

__all__ = ["Error", "FakeOpenAI", "Raw", "Reply", "Request"]

_TYPES = {400: "invalid_request_error", 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


class FakeOpenAI(FakeServer):
    base_path = "/v1"
    last_frame = "data: [DONE]\n\n"

    def route(self, request):
        if request.path == "/v1/chat/completions":
            return self.next_item(request)
        if request.path == "/v1/embeddings":
            vectors = self.vectors(request.body["input"])
            if not isinstance(vectors, list):
                return vectors
            data = [{"object": "embedding", "index": at, "embedding": vector} for at, vector in enumerate(vectors)]
            return {"object": "list", "model": request.body["model"], "data": data}
        return None

    def events(self, reply, request):
        def chunk(delta, finish=None):
            choices = [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish}]
            model = request.body["model"]
            return {"id": "fake", "object": "chat.completion.chunk", "created": 0, "model": model, "choices": choices}

        yield False, chunk({"content": ""})
        if reply.thought:
            yield False, chunk({"content": "", "reasoning": reply.thought})
        for piece in pieces("" if reply.blocked else reply.text, reply.chunk_size):
            yield True, chunk({"content": piece})
        last = chunk({}, "content_filter" if reply.block else "length" if reply.finish == "MAX_TOKENS" else "stop")
        yield False, last
        if reply.usage and not reply.fault:
            sent, *received = reply.usage
            usage = {"prompt_tokens": sent, "completion_tokens": sum(received), "total_tokens": sum(reply.usage)}
            yield False, last | {"choices": [], "usage": usage}

    def frame(self, event):
        event = self.error_body(event) if isinstance(event, Error) else event
        return f"data: {json.dumps(event, ensure_ascii=False)}\n\n"

    def error_body(self, error):
        kind = _TYPES.get(error.status, "api_error")
        return {"error": {"message": error.message, "type": kind, "param": None, "code": error.code}}
