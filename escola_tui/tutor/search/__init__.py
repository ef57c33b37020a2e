"""How the notes are searched: by keywords, and by meaning."""
