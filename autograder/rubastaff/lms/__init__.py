"""The files of Canvas, Moodle, Blackboard, Brightspace and Gradescope."""
