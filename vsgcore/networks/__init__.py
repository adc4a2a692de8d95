"""Small tanh networks: their trainer, ensembles, virtual samples and Bayesian sampling."""
