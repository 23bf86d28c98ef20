"""Questions about a source that its tokens can answer."""
