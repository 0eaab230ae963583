"""The three ways to hand out a homework: a zip, a single notebook and a site."""
