"""From edits to a stylesheet that is safe to ship."""
