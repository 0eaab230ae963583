"""`ruba site`: the homeworks in JupyterLite, as files that any web host can serve."""
