"""All use of Textual's private API. It is why Textual is pinned exactly: read this folder before an upgrade."""
