// The speaker of Degen et al. (2020), over counts.
data {
  int participant_count;
  vector[10] prior_mean, prior_sd;
  array[4] int is_centred;
  matrix[4, 2] has_feature;
  matrix[3, 2] mentions;
  matrix[18, 4] object_count;
  array[participant_count] matrix[18, 3] counts;
}
parameters {
  vector[10] population;
  matrix[participant_count, 4] raw;
}
model {
  matrix[participant_count, 4] link_values;
  #include link_values.stan
  matrix[4, 2] fidelity = rep_matrix(inv_logit(population[5:6])', 4);
  // stanc's --O1 would take log(x) * y, written as one expression, for an element-wise product.
  matrix[4, 2] log_value = log(has_feature .* fidelity + (1 - has_feature) .* (1 - fidelity));
  matrix[4, 3] meaning = exp(log_value * mentions');
  matrix[18, 3] log_literal = rep_matrix(meaning[1], 18) - log(object_count * exp(meaning));
  matrix[participant_count, 3] cost = link_values[:, 2:3] * mentions';
  for (p in 1:participant_count) {
    matrix[18, 3] weights = diag_post_multiply(exp(exp(link_values[p, 1]) * (log_literal + 1)), exp(-cost[p]));
    real lapse = inv_logit(link_values[p, 4]);
    matrix[18, 3] speaker = diag_pre_multiply((1 - lapse) ./ (weights * ones_vector(3)), weights) + lapse / 3;
    target += sum(counts[p] .* log(speaker));
  }
}
