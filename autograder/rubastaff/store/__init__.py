"""All that is stored about a class: uploads, checkpoints and the gradebook. No other package holds SQL."""
