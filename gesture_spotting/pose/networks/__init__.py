"""The neural networks that find people, their landmarks and their hands."""
