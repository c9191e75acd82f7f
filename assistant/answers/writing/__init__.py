"""Having a language model write the answer, and checking what it wrote."""
