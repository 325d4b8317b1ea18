# One performance of a gesture, sent once.

std_msgs/Header header           # of the newest image seen at the decision; vectors are in its frame
int32 person
string label
builtin_interfaces/Time start
builtin_interfaces/Time end
float64 confidence               # the probability that the event is right
geometry_msgs/Point position     # of the person, in metres
geometry_msgs/Vector3 direction  # unit vector along the arm that made the gesture

# The pointing ray starts at `origin` and runs along `direction`. Whatever is unknown is NaN.
geometry_msgs/Point origin
float64 distance                 # metres along the ray to the floor

# These two name their own frame: `fixed_frame` where the camera's pose in it is known, and else the header's.
geometry_msgs/PointStamped target  # where the ray meets the floor
geometry_msgs/PointStamped place   # the person's position
