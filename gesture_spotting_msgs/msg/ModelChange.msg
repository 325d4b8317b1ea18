# A model taught or loaded while running. The feature and spotter nodes pass it to one another.

uint32 revision  # the highest wins
string origin    # digest of the model that the spotter was started with
string name
uint8[] data     # the .npz file
