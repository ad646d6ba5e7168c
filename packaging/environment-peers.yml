# Peers and independent checks for ./run bench. Pantomo itself never runs Python.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - scipy
  - pandas
  - scikit-learn
  - statsmodels
  - pycocotools
  - pydicom
  - pytorch=*=cpu*
  - torchvision=*=cpu*
  - ultralytics
  - timm
  - transformers
  - scikit-image
  - mahotas
