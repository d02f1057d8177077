"""The course in the window: its page, and progress that is kept by itself."""
