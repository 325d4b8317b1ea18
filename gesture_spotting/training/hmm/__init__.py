"""The paper's steps: discrete HMMs, eigengestures and the transition model."""
