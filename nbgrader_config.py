"""nbgrader's settings for this course."""

from pathlib import Path

c = get_config()  # noqa: F821 - nbgrader supplies it

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"

# To release and collect through nbgrader's exchange, name the course and a folder that all your students can reach.
# c.CourseDirectory.course_id = "cs1"
# c.Exchange.root = "/srv/nbgrader/exchange"

# How many hand-ins to grade at once. The default is one for each core.
# c.Autograde.workers = 4

# These lines give `nbgrader autograde` the kit's grader. Without them, stock nbgrader runs the notebooks.
try:
    from rubastaff.nbgrader_hooks import install

    install(c)
except Exception as error:
    # After an ordinary exception nbgrader would drop this whole file and grade on.
    remedy = "Activate its environment." if isinstance(error, ModuleNotFoundError) else "Install the kit again."
    raise SystemExit(f"{__file__} cannot load the kit: {error}. {remedy}") from None
