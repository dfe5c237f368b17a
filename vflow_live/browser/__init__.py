"""Finding and starting Chromium, opening and settling a page, and talking to the injector."""
