"""From a course's source notebooks and files of checks to plans, and to what students get."""
