"""The reasons for which a reply is blocked."""
