"""How the window looks: colours, icons and the small widgets that every page uses."""
