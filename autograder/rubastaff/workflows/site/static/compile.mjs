// Runs compile.py.txt in the site's own Python. bytecode.py has put everything in this folder.

import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide();
python.mountNodeFS("/here", ".");
python.mountNodeFS(process.argv[2], "packages");
python.runPython("exec(open('/here/compile.py.txt').read())");
