"""What surrounds the tabs: sidebar, menus, status bar and dialogs."""
