"""`compare`: anyone's stylesheets, pages or mock-ups beside a control."""
