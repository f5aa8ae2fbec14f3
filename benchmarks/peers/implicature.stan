data {
  int participant_count, trial_count;
  array[trial_count] int participant_index, word_index, access_index;
  vector[14] prior_mean, prior_sd;
  array[8] real inverse_ceiling;
  array[6] int is_centred;
  array[3] matrix[4, 4] observation_probabilities;
  array[3] matrix[4, 6] is_known;
  matrix[6, 6] is_same_scale;
  matrix[6, 4] truth;
  array[trial_count, 4] int bet, prior_bet;
  array[trial_count, 2] int knowledge_bet;
}
transformed data {
  vector[6] log_size = log(truth * ones_vector(4));
  array[3, 6] matrix[4, 6] alternatives;
  for (a in 1:3) for (w in 1:6) alternatives[a, w] = diag_post_multiply(is_known[a], is_same_scale[w]);
}
parameters {
  vector[14] population;
  matrix[participant_count, 6] raw;
}
model {
  // alpha, base rate, knowledge, precision, lapse, readout lapse, prior precision, knowledge precision
#include hierarchy.stan
  array[participant_count] vector[6] weight;
  array[participant_count] vector[4] state, prior_concentration;
  for (p in 1:participant_count) {
    real r = values[p, 2];
    weight[p] = exp(-values[p, 1] * log_size);
    state[p] = [(1 - r)^3, 3 * r * square(1 - r), 3 * square(r) * (1 - r), r^3]';
    prior_concentration[p] = values[p, 7] * ((1 - values[p, 6]) * state[p] + values[p, 6] / 4);
  }
  for (t in 1:trial_count) {
    int p = participant_index[t], w = word_index[t], a = access_index[t];
    real k = values[p, 3];
    real no_probability = a < 3 ? 1 - k : 0;
    vector[4] word_probability = is_known[a][:, w] ./ (alternatives[a, w] * weight[p] + 1 - is_known[a][:, w]);
    vector[4] knowing = a == 3 ? word_probability : is_known[3][:, w] ./ (alternatives[3, w] * weight[p] + 1 - is_known[3][:, w]);
    vector[4] joint = state[p] .* (a == 3 ? word_probability : k * knowing + (1 - k) * (observation_probabilities[a]' * word_probability));
    bet[t] ~ dirichlet_multinomial(values[p, 4] * (1 - values[p, 5]) / sum(joint) * joint + values[p, 4] * values[p, 5] / 4);
    prior_bet[t] ~ dirichlet_multinomial(prior_concentration[p]);
    knowledge_bet[t] ~ dirichlet_multinomial(values[p, 8] * ((1 - values[p, 6]) * [1 - no_probability, no_probability]' + values[p, 6] / 2));
  }
}
