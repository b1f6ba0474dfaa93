"""What the server answers. Routes under /api are promised; those under /ui belong to the page."""
