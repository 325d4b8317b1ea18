"""Training the neural networks that score the HMM states."""
