"""The local server behind the browser extension, and the browser that `vflow studio` opens."""
