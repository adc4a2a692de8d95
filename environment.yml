# Then, in the new environment:  pip install --no-deps -e .
name: vsgcore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - chardet>=7.4
  - fonttools>=4.50
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - joblib>=1.5
  - jupyterlab>=4.3
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - numba>=0.61,<0.69
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=2.2
  - papermill>=2.6
  - psutil>=6
  - scikit-learn>=1.7
  - scipy>=1.15
  - statsmodels>=0.14.5
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - mypy
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist
  - ruff
  - distributed>=2025.1
  - pip:
      - koreanize-matplotlib>=0.1.1
      - python-calamine>=0.12
