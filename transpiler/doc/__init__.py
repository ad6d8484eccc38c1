"""HTML pages of what libraries export. They need no server and no network."""
