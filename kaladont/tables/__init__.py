"""From a source to its bytes, and from bytes to rows: once, for words and edges alike."""
