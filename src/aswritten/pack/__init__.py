"""The PDF that an organiser hands out. Its words are those of the site's pages."""
