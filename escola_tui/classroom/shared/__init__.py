"""The class folder and the files in it, as both sides read and write them."""
