"""Each kind of document: an immutable value that knows which step it shows."""
