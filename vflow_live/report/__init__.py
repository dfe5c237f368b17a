"""HTML reports and pictures. They only render what has been found elsewhere."""
