functions {
  vector compute_bin_probability(vector lower_edge, vector upper_edge, vector location, vector inverse_noise) {
    vector[rows(location)] upper_z = (upper_edge - location) .* inverse_noise;
    vector[rows(location)] lower_z = (lower_edge - location) .* inverse_noise;
    return (upper_z ./ sqrt(2 + square(upper_z)) - lower_z ./ sqrt(2 + square(lower_z))) / 2;
  }
}
data {
  int participant_count, trial_count, item_count;
  array[trial_count] int participant_index, item_index;
  vector[22] prior_mean, prior_sd;
  array[11] real inverse_ceiling;
  array[11] int is_centred;
  array[item_count] matrix[9, 7] table;
  matrix[trial_count, 6] lower_edge, upper_edge;
  matrix[trial_count, 3] is_untouched;
}
transformed data {
  matrix[9, 7 * item_count] flat;
  array[7, trial_count] int cell;
  for (i in 1:item_count) flat[:, (7 * i - 6):(7 * i)] = table[i];
  for (k in 1:7) for (t in 1:trial_count) cell[k, t] = participant_index[t] + participant_count * (7 * (item_index[t] - 1) + k - 1);
}
parameters {
  vector[22] population;
  matrix[participant_count, 11] raw;
}
model {
  // redundancy mean and concentration, u, then noise, gain, lapse and commitment for the blind spot and the referents
#include hierarchy.stan
  vector[participant_count] a = values[:, 1] .* (values[:, 2] + 0.1);
  vector[participant_count] b = values[:, 2] + 0.1 - a;
  vector[participant_count] u = values[:, 3];
  array[3] vector[participant_count] drafts = {square(1 - u), u .* (1 - u), square(u)};
  array[3] vector[participant_count] moments = {b .* (b + 1), a .* b, a .* (a + 1)};
  matrix[participant_count, 9] weights;
  for (m in 1:3) for (j in 1:3) weights[:, 3 * (m - 1) + j] = drafts[m] .* moments[j];
  vector[participant_count * 7 * item_count] sums = to_vector(weights * flat);
  vector[trial_count] evidence = sums[cell[7]];
  for (pad in 1:3) {
    int r = pad > 1;
    vector[trial_count] inverse_noise = inv(values[:, 4 + r] + 0.01)[participant_index];
    vector[trial_count] lapse = values[participant_index, 8 + r];
    vector[trial_count] commitment = values[participant_index, 10 + r];
    vector[trial_count] gain = values[participant_index, 6 + r];
    vector[trial_count] graded = 1 - lapse;
    vector[trial_count] committed = commitment;
    for (k in (2 * pad - 1):(2 * pad)) {
      vector[trial_count] belief = sums[cell[k]] ./ evidence;
      vector[trial_count] lower_end = compute_bin_probability(lower_edge[:, k], upper_edge[:, k], 0.5 - gain / 2, inverse_noise);
      vector[trial_count] upper_end = compute_bin_probability(lower_edge[:, k], upper_edge[:, k], 0.5 + gain / 2, inverse_noise);
      graded .*= compute_bin_probability(lower_edge[:, k], upper_edge[:, k], 0.5 + gain .* (belief - 0.5), inverse_noise);
      committed .*= lower_end + ((1 - lapse) .* belief + lapse / 2) .* (upper_end - lower_end);
    }
    target += sum(log((1 - commitment) .* (graded + lapse .* is_untouched[:, pad]) + committed));
  }
}
