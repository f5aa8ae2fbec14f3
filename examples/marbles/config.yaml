# "Some" of 15 objects, from Degen, Tessler & Goodman (2015). ../README.md says where to get the data.
studies:
  marbles:
    model: implicature
    responses: ../../../shared/data/marbles/responses.csv
    response: choice
    columns: {participant: subject, word: utterance, choice: response}
    constants: {access: 15}
    items: ../../../shared/data/marbles/priors.csv
    item_columns: {prior_*: X*}
