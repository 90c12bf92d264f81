"""Text in, plain frozen dataclasses out. Works without the site, and never imports Django."""
