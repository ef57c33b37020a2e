"""What a student is told before anything of theirs leaves the computer."""

from escola_tui.base.settings import Connection
from escola_tui.base.translator import Translator
from escola_tui.tutor.connection import GEMINI_HOST, host, is_loopback, uses_ollama_cloud

GEMINI_TERMS = "https://ai.google.dev/gemini-api/terms"
OLLAMA_CLOUD_HOST = "ollama.com"


def notice_id(connection: Connection) -> str | None:
    """What an acceptance covers: one provider at one address. None when nothing leaves this computer."""
    if uses_ollama_cloud(connection):
        relay = "" if is_loopback(connection) else f"{host(connection)}>"
        return f"openai:{relay}{OLLAMA_CLOUD_HOST}"
    if connection.provider == "none" or (connection.provider == "openai" and is_loopback(connection)):
        return None
    # Whatever stands in for Gemini on this computer passes the text on to Google, on whichever port it listens.
    return f"{connection.provider}:{GEMINI_HOST if is_loopback(connection) else host(connection)}"


def notice_text(connection: Connection, say: Translator) -> str:
    if connection.provider == "gemini":
        receiver = say("tutor.notice_gemini", host=host(connection))
        terms = say("tutor.notice_gemini_terms", terms=GEMINI_TERMS)
    elif uses_ollama_cloud(connection):
        receiver = say("tutor.notice_cloud", host=host(connection), cloud=OLLAMA_CLOUD_HOST)
        terms = say("tutor.notice_server_terms")
    else:
        receiver = say("tutor.notice_server", host=host(connection))
        terms = say("tutor.notice_server_terms")
    paragraphs = [receiver, say("tutor.notice_sent"), terms]
    if connection.base_url.lower().startswith("http:") and not is_loopback(connection):
        paragraphs.append(say("tutor.notice_unencrypted"))
    return "\n\n".join([*paragraphs, say("tutor.notice_declining")])
