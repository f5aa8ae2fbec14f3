# Descriptions by 64 speakers, from Degen, Hawkins, Graf, Kreiss & Goodman (2020). ../README.md says where to get them.
studies:
  colour-size:
    model: production
    responses: ../../../shared/data/colour-size/productions.csv
    features: [size, color]
    columns: {participant: gameid, trial: roundNum}
