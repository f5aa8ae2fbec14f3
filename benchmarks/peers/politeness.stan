functions {
  // State × utterance.
  matrix compute_first_speaker(real phi, matrix log_literal, row_vector value, row_vector log_prior, real alpha) {
    matrix[4, 8] weights = diag_post_multiply(exp(alpha * phi * log_literal), exp(log_prior + alpha * (1 - phi) * value));
    return diag_pre_multiply(inv(weights * ones_vector(8)), weights);
  }
}
// The polite speaker of Yoon et al. (2020), over counts.
data {
  int participant_count;
  vector[49] prior_mean, prior_sd;
  array[1] int is_centred;
  array[participant_count, 12] int choice_index;
  matrix[4, 8] yes_counts, no_counts;
}
parameters {
  vector[49] population;
  matrix[participant_count, 1] raw;
}
model {
  matrix[participant_count, 1] link_values;
  #include link_values.stan
  real alpha = exp(population[2]);
  row_vector[8] log_prior = append_col(rep_row_vector(-1, 4), rep_row_vector(-exp(population[3]), 4));
  matrix[4, 8] meaning = to_matrix(inv_logit(population[4:35]), 4, 8);
  vector[participant_count] guess = inv_logit(link_values[:, 1]) / 8;
  vector[participant_count] kept_share = 1 - 8 * guess;
  row_vector[4] states = [0, 1, 2, 3];
  matrix[4, 8] literal = diag_post_multiply(meaning, inv(ones_row_vector(4) * meaning));
  matrix[4, 8] log_literal = log(literal);
  row_vector[8] value = states * literal;
  matrix[4, 8] weights = rep_matrix(0, 4, 8);
  for (i in 0:39) weights += compute_first_speaker(i / 40.0, log_literal, value, log_prior, alpha);
  row_vector[8] totals = ones_row_vector(4) * weights;
  matrix[4, 8] listener = diag_post_multiply(weights, inv(totals));
  for (g in 1:3) {
    matrix[4, 8] first_speaker = compute_first_speaker(inv_logit(population[35 + g]), log_literal, value, log_prior, alpha);
    row_vector[8] log_goal_probability = log(ones_row_vector(4) * first_speaker ./ totals);
    row_vector[3] w = alpha * softmax(population[(36 + 3 * g):(38 + 3 * g)])';
    for (s in 1:4) {
      vector[8] speaker = softmax((w * [log(listener[s]), states * listener, log_goal_probability] + log_prior)');
      // Each participant answered each condition once.
      target += sum(log(kept_share .* speaker[choice_index[:, 4 * (g - 1) + s]] + guess));
    }
  }
  matrix[4, 8] endorsement = meaning + inv_logit(population[48]) * (0.5 - meaning);
  target += sum(yes_counts .* log(endorsement) + no_counts .* log1m(endorsement));
}
