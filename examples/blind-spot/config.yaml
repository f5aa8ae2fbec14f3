# The 60 people of Rubio-Fernández & Jara-Ettinger (2018). ../README.md says where to get the data.
studies:
  blind-spot:
    model: common_ground
    responses: ../../../shared/data/blind-spot/responses.csv
    items: ../../../shared/data/blind-spot/items.csv
    columns:
      participant: UserId
      item: Trial
      blind_spot_x: cg_x
      blind_spot_y: cg_y
      left_x: lref_x
      left_y: lref_y
      right_x: rref_x
      right_y: rref_y
