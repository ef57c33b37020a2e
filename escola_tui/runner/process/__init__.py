"""Starting, confining and talking to an interpreter."""
