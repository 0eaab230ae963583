"""`make assignments`: regenerates all that a checkout derives from solutions/."""

import json
from pathlib import Path

from rubacheck.finding import PLANS
from rubacheck.plan import Plan
from rubastaff.course.folder import unconfigured
from rubastaff.course.kit import CHECKOUT, IN_PAIRS, kit_solutions, kit_source
from rubastaff.course.notices import with_notices
from rubastaff.course.outlining import outline_of
from rubastaff.course.source import notebook_text, read_source
from rubastaff.course.updating import EDITION, EDITIONS, digest_of
from rubastaff.files import write_whole
from rubastaff.nbgrader_hooks.release import released


def generated_files() -> dict[Path, str]:
    """What each generated file should hold."""
    course = unconfigured(PLANS, kit_solutions())  # a folder with no settings
    files, editions = {}, json.loads(EDITIONS.read_bytes())
    for homework in IN_PAIRS:
        source = read_source(course, homework)
        notebook = source.notebook
        for cell in notebook["cells"]:
            cell |= {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
        notebook["metadata"][EDITION] = digest_of(notebook)
        editions[homework] = list(dict.fromkeys([*editions[homework], digest_of(notebook)]))
        source = source._replace(text=json.dumps(notebook))
        assignment = with_notices(released(course, source), outline_of(source), course.settings())
        files[kit_source(homework)] = notebook_text(notebook)
        files[CHECKOUT / "assignments" / homework / f"{homework}.ipynb"] = notebook_text(assignment)
        files[PLANS / f"{homework}.json"] = Plan(outline_of(source), {}, {}).as_text()
    return files | {EDITIONS: json.dumps(editions, indent=1) + "\n"}


if __name__ == "__main__":
    for path, text in generated_files().items():
        write_whole(path, text)
