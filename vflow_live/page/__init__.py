"""Plain data about a page. Nothing here imports a browser."""
