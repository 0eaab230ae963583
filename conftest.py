def pytest_collection_modifyitems(items):
    """Check cells are tagged raises-exception so that Run All goes on. In the solutions they must not raise."""
    for item in items:
        cell = getattr(item, "cell", None)
        if cell is not None and "provoked-error" not in cell.metadata.get("tags", ()):
            item.options["check_exception"] = False
