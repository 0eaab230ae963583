"""Plain data: exercises, calls, results and plans. It runs nobody's code, and shows nothing."""
