// The priors. `values` gets each parameter for each participant, on its natural scale.
int parameter_count = size(inverse_ceiling);
matrix[participant_count, parameter_count] values;
population ~ normal(prior_mean, prior_sd);
for (i in 1:parameter_count) {
  if (i > size(is_centred)) {
    values[:, i] = rep_vector(inv(exp(-population[i]) + inverse_ceiling[i]), participant_count);
  } else {
    vector[participant_count] link_value;
    if (is_centred[i]) {
      raw[:, i] ~ normal(population[i], exp(population[parameter_count + i]));
      link_value = raw[:, i];
    } else {
      raw[:, i] ~ std_normal();
      link_value = population[i] + exp(population[parameter_count + i]) * raw[:, i];
    }
    values[:, i] = inv(exp(-link_value) + inverse_ceiling[i]);
  }
}
