"""Files from and for Canvas, Moodle, Blackboard and Gradescope."""
