"""`escola usb`, and what the launchers that it writes start."""
