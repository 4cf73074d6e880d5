"""The two interfaces: the command line and the window."""
