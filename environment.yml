# The whole kit, answers included: conda env create -f environment.yml
name: rubamazzetto
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - babel>=2.10
  - filelock>=3.12
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter
  - jupyterlab>=4.2
  - markdown-it-py>=3
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - nbval
  - numpy>=1.24
  - pygments>=2.15
  - pytest>=8
  - pytest-xdist
  - rapidfuzz>=3
  - rich>=13
  - typer>=0.12
  - pip
  - pip:
      - --editable .[site,canvas,test]
