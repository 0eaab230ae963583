"""`make assignments`: regenerates all that a checkout derives from solutions/."""

import json
from pathlib import Path

from rubastaff.authoring.notices import with_notices
from rubastaff.authoring.outlining import outline_of
from rubastaff.authoring.stripping import released
from rubastaff.course.files import write_whole
from rubastaff.course.folder import unconfigured
from rubastaff.course.source import notebook_text, read_source
from rubastaff.course.starter import starter
from rubastaff.workflows.update import EDITION, EDITIONS, digest_of
from samples import CHECKOUT


def generated_files() -> dict[Path, str]:
    """What each generated file should hold."""
    course = unconfigured(starter().folder / "checks", starter().solutions)  # a folder with no settings
    files, editions = {}, json.loads((starter().folder / EDITIONS).read_bytes())
    for homework in starter().homeworks:
        source = read_source(course, homework)
        notebook = source.notebook
        for cell in notebook["cells"]:
            cell |= {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
        notebook["metadata"][EDITION] = digest_of(notebook)
        editions[homework] = list(dict.fromkeys([*editions[homework], digest_of(notebook)]))
        source = source._replace(text=json.dumps(notebook))
        assignment = with_notices(released(course, source), outline_of(source), course.settings())
        files[starter().notebook(homework)] = notebook_text(notebook)
        files[CHECKOUT / "assignments" / homework / f"{homework}.ipynb"] = notebook_text(assignment)
    return files | {starter().folder / EDITIONS: json.dumps(editions, indent=1) + "\n"}


if __name__ == "__main__":
    for path, text in generated_files().items():
        write_whole(path, text)
