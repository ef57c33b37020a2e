"""The actions of `escola class`."""
