"""Commands that no grade depends on."""
