# The default run: two simulated studies with the papers' designs and sizes, and one paper's published means.
seed: 1
studies:
  simulated-implicature:
    model: implicature
    responses: ../data/simulated/implicature/responses.csv
  simulated-common-ground:
    model: common_ground
    responses: ../data/simulated/common-ground/responses.csv
    items: ../data/simulated/common-ground/items.csv
    norming: ../data/simulated/common-ground/norming.csv
  goodman-stuhlmueller-2013-means:
    model: implicature_means
    responses: ../data/published/goodman-stuhlmueller-2013-figure2.csv
