"""The marking window's pages, each of which takes only the desk."""
