// The Gricean listener of Franke & Degen (2016), over counts.
data {
  int participant_count;
  vector[3] prior_mean, prior_sd;
  array[1] int is_centred;
  array[4] matrix[3, 4] truth;
  matrix[4, 4] is_heard;
  matrix[4, 3] salience;
  array[participant_count] matrix[4, 3] counts;
}
parameters {
  vector[3] population;
  matrix[participant_count, 1] raw;
}
model {
  matrix[participant_count, 1] link_values;
  #include link_values.stan
  vector[participant_count] rationality = exp(link_values[:, 1]);
  real tremble = inv_logit(population[2]);
  for (c in 1:4) {
    row_vector[4] log_literal = -log(fmax(rep_row_vector(1, 3) * truth[c], 1));
    matrix[participant_count, 4] weights = exp(rationality * log_literal);
    matrix[participant_count, 3] best_response = (weights * diag_post_multiply(truth[c], is_heard[c])') ./ (weights * truth[c]');
    matrix[participant_count, 3] joint = diag_post_multiply((1 - tremble) * best_response + tremble / 4, salience[c]);
    matrix[participant_count, 3] own_counts = to_matrix(counts[:, c]);
    target += sum(own_counts .* log(joint)) - dot_product(own_counts * ones_vector(3), log(joint * ones_vector(3)));
  }
}
