# The model that a node is running. The feature and spotter nodes pass it to one another.

uint32 revision    # how often the model has been changed since the spotter node loaded its `model`
string origin      # digest of that first model
string name
uint8[] data       # the .npz file
bool from_spotter
