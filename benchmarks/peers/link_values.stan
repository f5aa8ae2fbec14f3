// The priors. `link_values` gets each varying parameter for each participant, on its link scale.
population ~ normal(prior_mean, prior_sd);
for (i in 1:size(is_centred)) {
  real spread = exp(population[size(population) - size(is_centred) + i]);
  if (is_centred[i]) {
    raw[:, i] ~ normal(population[i], spread);
    link_values[:, i] = raw[:, i];
  } else {
    raw[:, i] ~ std_normal();
    link_values[:, i] = population[i] + spread * raw[:, i];
  }
}
