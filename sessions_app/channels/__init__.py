"""Setting channels up and looking after them: the API, the admin's pages, health, templates and tokens."""
