"""Running notebooks, checking their parameters, and showing and saving their results."""
