"""Having a language model write, once for each passage, the questions that fans would ask of it."""
